-- One row per neighbour of `node` in the source `ngrams`: the `top` strongest on each side.
-- Only neighbours that occur more often than chance count, ranked by log-likelihood.

-- By default the source is `ngrams`, or else the only one with counts; the sample comes last.
create or replace macro _counts_source(given) as (
    select
        case
            when given is not null then given
            when bool_or(name = 'ngrams') then 'ngrams'
            when count(*) = 1 then any_value(name)
            else error('Name the source of the counts, as in collocates(word, ngrams := ''counts'').')
        end
    from (from sources where kind in ('ngrams', 'text') qualify sample = min(sample) over ())
);

create or replace macro collocates(node, ngrams := null, top := 10) as table
with asked as (
    select _counts_source(ngrams) as name
),

corpus as materialized (
    select
        case
            when kind is null then error('No source is called ' || name || '; see sources.')
            when filter like '%only-pos%'
                then error('This source keeps only the bigrams that POS features need. '
                    || 'Ingest it without --only-pos to list collocates.')
            else name
        end as name,
        total
    from asked left join sources using (name)
),

words as not materialized (
    select word, count from unigrams where source = (select name from corpus)
),

neighbours as (
    select 'left' as side, w1 as word, count
    from bigrams where source = (select name from corpus) and w2 = node
    union all
    select 'right' as side, w2 as word, count
    from bigrams where source = (select name from corpus) and w1 = node
),

scored as (
    select
        side,
        word,
        neighbours.count,
        pmi(neighbours.count, words.count, centre.count, total) as pmi,
        log_likelihood(neighbours.count, words.count, centre.count, total) as log_likelihood
    from neighbours
    inner join words using (word)
    cross join (select count from words where word = node) as centre
    cross join corpus
)

select *
from scored
where pmi > 0
qualify row_number() over (partition by side order by log_likelihood desc, word) <= top
order by side, log_likelihood desc, word;

create or replace macro left_collocates(node, ngrams := null, top := 10) as table
select * exclude (side) from collocates(node, ngrams := ngrams, top := top) where side = 'left';

create or replace macro right_collocates(node, ngrams := null, top := 10) as table
select * exclude (side) from collocates(node, ngrams := ngrams, top := top) where side = 'right';
