-- One row per occurrence of a word or phrase in `documents` and `tokens`, with `width` words on
-- each side. Case is ignored, unless keep_case is true.
--
-- A passage (a document or a sentence) is a row of pieces: word n is piece 2n, counting from 1, and
-- the gaps are the odd ones. They are joined as rows, since DuckDB copies a list to take a slice.

-- A form of a text that contains the same form of each of its words. Only sigma's lower case
-- depends on what stands beside it.
create or replace macro _searchable(text) as
    case
        when _is_ascii(text) then lower(text)
        else replace(_spelling(text, false), 'ς', 'σ')
    end;

create or replace macro _one_line(text) as
    trim(regexp_replace(coalesce(text, ''), '[\pZ\p{Cc}]+', ' ', 'g'));

create or replace macro concordance(word, width := 5, corpus := null, keep_case := false) as table
with given as (
    select
        words_of(word::varchar, keep_case := keep_case) as wanted_words,
        regexp_extract_all(_spelling(word::varchar, keep_case), '\S+') as wanted_forms,
        case
            when corpus is not null and corpus not in (select name from sources)
                then error('No source is called ' || corpus || '; see sources.')
            when width >= 0 then 2 * width::bigint
            else error('The width must be 0 or more.')
        end as reach
),

asked as materialized (
    select *, _searchable(wanted_words[1]) as first_word, _searchable(wanted_forms[1]) as first_form
    from given
),

found_documents as materialized (
    select
        d.source,
        d.split,
        d.name,
        coalesce(d.label, array_to_string(d.labels, ',')) as label,
        row_number() over () as passage,
        d.text
    from documents as d cross join asked
    where (corpus is null or d.source = corpus) and contains(_searchable(d.text), first_word)
),

chosen_tokens as not materialized (
    select t.source, t.split, t.sentence, t.position, t.form, t.tag
    from tokens as t
    where corpus is null or t.source = corpus
),

-- Their numbers are negative, to tell them from the documents.
found_sentences as materialized (
    select *, -row_number() over () as passage
    from (
        select distinct source, split, sentence
        from chosen_tokens cross join asked
        where _searchable(form) = first_form
    )
),

found_tokens as materialized (
    select passage, 2 * position + 2 as place, form, tag
    from chosen_tokens inner join found_sentences using (source, sentence)
),

spelt as (
    select passage, 2 * generate_subscripts(words, 1) as place, unnest(words) as spelling
    from (select passage, words_of(text, keep_case := keep_case) as words from found_documents)
    union all
    select passage, place, _spelling(form, keep_case) from found_tokens
),

pieces as (
    select passage, generate_subscripts(cut, 1) as place, unnest(cut) as piece, null as tag
    from (select passage, _words_and_gaps(text) as cut from found_documents)
    union all
    select passage, place, form || ' ', tag from found_tokens
),

wanted as (
    select sign, unnest(phrase) as spelling, generate_subscripts(phrase, 1) as nth, len(phrase) as n
    from (select 1 as sign, wanted_words as phrase from asked union all select -1, wanted_forms from asked)
),

-- Each word of the phrase says where the phrase would start. All of them must agree.
hits as (
    select passage, place - 2 * (nth - 1) as first, first + 2 * (n - 1) as last
    from spelt inner join wanted on spelt.spelling = wanted.spelling and sign(passage) = sign
    group by passage, first, n
    having count(*) = n
),

lines as (
    select
        passage,
        first // 2 - 1 as position,
        _one_line(string_agg(piece, '' order by place) filter (place < first)) as before,
        _one_line(string_agg(piece, '' order by place) filter (place between first and last)) as found,
        _one_line(string_agg(piece, '' order by place) filter (place > last)) as after,
        string_agg(tag, ' ' order by place) filter (place between first and last) as tags
    from (
        select hits.*, unnest(generate_series(greatest(first - reach, 1), last + reach)) as place
        from hits cross join asked
    )
    inner join pieces using (passage, place)
    group by passage, first
),

passages as (
    select * exclude (text) from found_documents
    union all by name
    from found_sentences
)

select source, split, name, label, sentence, position, before, found as word, after, tags as tag
from lines inner join passages using (passage)
order by source, name, split, sentence, passage, position;
