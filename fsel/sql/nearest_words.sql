-- One row for each of the `top` words whose contexts are most like those of `node`.
-- A word is a vector with a place for each diagnostic word and side, holding the pair's PMI where
-- that is positive. Two words are compared by the cosine.

create or replace macro _pos_labels(given) as table
select name as word, label from instances
where instances.dataset = (select name from _pos_dataset(given));

create or replace macro nearest_words(node, dataset := null, top := 10) as table
with vectors as materialized (
    select word, word = centre as is_centre, word_count, side, diagnostic, log2(ratio) as weight
    from (select node as centre), _ratios_beside(node, dataset, null, true)
    where ratio > 1
),

lengths as materialized (
    select word, is_centre, word_count, sqrt(sum(weight * weight)) as length from vectors group by all
),

products as (
    select other.word, sum(own.weight * other.weight) as product, count(*) as shared
    from vectors as own
    inner join vectors as other using (side, diagnostic)
    where own.is_centre and not other.is_centre
    group by other.word
)

select
    word,
    -- Rounded, so that words with equal vectors tie whatever the order of the sums.
    round(product / length / (select length from lengths where is_centre), 9) as similarity,
    shared,
    word_count as count,
    label
from products
inner join lengths using (word)
left join _pos_labels(dataset) using (word)
order by similarity desc, word
limit top;
