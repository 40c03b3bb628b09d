-- One row per neighbour of `node` in the source `ngrams`: the `top` strongest on each side.
-- Only neighbours that occur more often than chance count, ranked by log-likelihood.

create or replace macro collocates(node, ngrams := 'ngrams', top := 10) as table
with corpus as (
    select
        case
            when count(*) = 0 then error('No source is called ' || ngrams || '; see sources.')
            when any_value(filter) like '%only-pos%'
                then error('This source keeps only the bigrams that POS features need. '
                    || 'Ingest it without --only-pos to list collocates.')
            else any_value(total)
        end as total
    from sources
    where name = ngrams
),

words as not materialized (
    select word, count from unigrams where source = ngrams
),

neighbours as (
    select 'left' as side, w1 as word, count from bigrams where source = ngrams and w2 = node
    union all
    select 'right' as side, w2 as word, count from bigrams where source = ngrams and w1 = node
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

create or replace macro left_collocates(node, ngrams := 'ngrams', top := 10) as table
select * exclude (side) from collocates(node, ngrams := ngrams, top := top) where side = 'left';

create or replace macro right_collocates(node, ngrams := 'ngrams', top := 10) as table
select * exclude (side) from collocates(node, ngrams := ngrams, top := top) where side = 'right';
