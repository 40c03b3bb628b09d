-- One row per occurrence of a word or phrase in `documents` and `tokens`, with `width` words on
-- each side. Case is ignored, unless keep_case is true.

-- A form of a text that contains the same form of each of its words. Only sigma's lower case
-- depends on what stands beside it.
create or replace macro _searchable(text) as
    if(_is_ascii(text), lower(text), replace(_spelling(text, false), 'ς', 'σ'));

-- The places in the list `items`, from 1, at which the list `wanted` starts.
create or replace macro _places(items, wanted) as
    list_filter(
        list_transform(items, lambda _item, _at: if(_item = wanted[1], _at, null)),
        lambda _at: _at is not null and items[_at:_at + len(wanted) - 1] = wanted
    );

-- Pieces of a text as one line.
create or replace macro _line(pieces, glue) as
    trim(regexp_replace(coalesce(array_to_string(pieces, glue), ''), '[\pZ\p{Cc}]+', ' ', 'g'));

create or replace macro concordance(word, width := 5, keep_case := false) as table
with asked as materialized (
    select
        words_of(word::varchar, keep_case := keep_case) as wanted_words,
        regexp_extract_all(_spelling(word::varchar, keep_case), '\S+') as wanted_forms,
        if(width >= 0, width::bigint, error('The width must be 0 or more.')) as reach,
        keep_case::boolean as cased
),

-- Word number n is piece 2n, and the gaps between the words are the odd pieces.
cut_documents as (
    select
        d.source,
        d.split,
        d.name,
        coalesce(d.label, array_to_string(d.labels, ',')) as label,
        words_of(d.text, keep_case := cased) as spelt,
        _words_and_gaps(d.text) as pieces,
        asked.*
    from documents as d cross join asked
    where contains(_searchable(d.text), _searchable(wanted_words[1]))
),

in_documents as (
    select
        source,
        split,
        name,
        label,
        place - 1 as position,
        _line(pieces[greatest(2 * (place - reach), 1):2 * place - 1], '') as before,
        _line(pieces[2 * place:2 * last], '') as found,
        _line(pieces[2 * last + 1:2 * (last + reach)], '') as after
    from (
        select *, unnest(_places(spelt, wanted_words)) as place, place + len(wanted_words) - 1 as last
        from cut_documents
    )
),

sentences as (
    select
        t.source,
        t.split,
        t.sentence,
        list(t.form order by t.position) as forms,
        list(t.tag order by t.position) as tags
    from tokens as t
    semi join (
        select s.source, s.sentence
        from tokens as s cross join asked
        where _searchable(s.form) = _searchable(wanted_forms[1])
    ) using (source, sentence)
    group by all
),

in_tokens as (
    select
        source,
        split,
        sentence,
        place - 1 as position,
        nullif(_line(tags[place:last], ' '), '') as tag,
        _line(forms[greatest(place - reach, 1):place - 1], ' ') as before,
        _line(forms[place:last], ' ') as found,
        _line(forms[last + 1:last + reach], ' ') as after
    from (
        select *, unnest(_places(spelt, wanted_forms)) as place, place + len(wanted_forms) - 1 as last
        from (
            select *, list_transform(forms, lambda _form: _spelling(_form, cased)) as spelt
            from sentences cross join asked
        )
    )
)

select source, split, name, label, sentence, position, before, found as word, after, tag
from (from in_documents union all by name from in_tokens)
order by source, name, split, sentence, position;
