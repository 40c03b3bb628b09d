-- One row per diagnostic word of a dataset and side on which `node` has a band. It may be any word
-- of the dataset's n-grams, and `thresholds` may differ from the dataset's.

-- The dataset that is named, or else the part-of-speech dataset with the shortest name.
create or replace macro _pos_dataset(given) as table
with chosen as (
    select name, options from datasets
    where kind = 'pos' and name = coalesce(given, name)
    order by name != 'pos', length(name), name limit 1
),

frequent as (
    select min(count) as least_count from ranked_words
    where ranked_words.dataset = (select name from chosen) and is_classified
)

select
    case
        when chosen.name is null
            then error('This needs a dataset of `fsel features pos`; see datasets.')
        when sources.name is null
            then error('The n-grams of ' || chosen.name || ' are no longer in the store.')
        else chosen.name
    end as name,
    sources.name as source,
    total,
    cutoff,
    coalesce(filter like '%only-pos%', false) as is_filtered,
    (options ->> 'thresholds')::double[] as own_thresholds,
    least_count
from frequent
left join chosen on true
left join sources on sources.name = (options ->> 'ngrams');

-- With `of_all`, also of each word as frequent as the dataset's rarest, but only seen bigrams.
create or replace macro _ratios_beside(node, given, asked_thresholds, of_all) as table
with setting as materialized (
    -- `node` is read only here, where no column of ours can be taken for a caller's `word`.
    from (select node as centre), _pos_dataset(given)
),

listed as materialized (
    select word, count, is_classified, is_diagnostic from ranked_words, setting
    where ranked_words.dataset = setting.name and (is_diagnostic or word = centre)
),

counted as (
    select word, count, word = centre or (of_all and count >= least_count) as is_asked
    from unigrams, setting
    where unigrams.source = setting.source and (is_asked or word in (select word from listed))
),

-- A sentence boundary may have no unigram, and then the dataset knows its count.
asked_words as materialized (
    select
        '' as dataset, row_number() over () as rank, word,
        coalesce(counted.count, listed.count) as count, total,
        coalesce(is_asked, word = centre) as is_classified,
        coalesce(is_diagnostic, false) as is_diagnostic
    from counted full join listed using (word) cross join setting
),

-- --only-pos dropped the bigrams of the words below some count, so their absence means nothing.
absence as materialized (
    select cutoff from setting, asked_words
    where word = centre and not of_all and (
        not is_filtered or count > least_count or word in (select word from listed where is_classified)
    )
),

asked_pairs as (
    select '' as dataset, * from banded_pairs(
        (select source from setting), 'asked_words', (select total from setting), (from absence),
        thresholds := (select coalesce(asked_thresholds::double[], own_thresholds) from setting)
    )
)

select * exclude (dataset) from _ratios('asked_words', 'asked_pairs')
where (select name from setting) is not null;

create or replace macro word_ratios(node, dataset := null, thresholds := null) as table
from _ratios_beside(node, dataset, thresholds, false)
order by side, ratio desc nulls last, expected, diagnostic;
