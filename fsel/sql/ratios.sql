-- One row per word, diagnostic word and side whose band is known: ranked_pairs, spelt out.

create or replace macro _ratios(words_table, pairs_table) as table
select
    pairs.dataset,
    one.word,
    two.word as diagnostic,
    case when is_left then 'left' else 'right' end as side,
    pairs.count,
    expected_count(one.count, two.count, one.total) as expected,
    pmi_ratio(pairs.count, one.count, two.count, one.total) as ratio,
    band,
    one.count as word_count,
    two.count as diagnostic_count
from query_table(pairs_table) as pairs
inner join query_table(words_table) as one on one.dataset = pairs.dataset and one.rank = word_rank
inner join query_table(words_table) as two
    on two.dataset = pairs.dataset and two.rank = diagnostic_rank
where one.is_classified;

create or replace view ratios as from _ratios('ranked_words', 'ranked_pairs');

comment on view ratios is 'one row per word, diagnostic word and side whose band is known';
comment on column ratios.dataset is 'the dataset';
comment on column ratios.word is 'the word being classified';
comment on column ratios.diagnostic is 'the frequent word beside it';
comment on column ratios.side is 'left if the diagnostic word comes first, else right';
comment on column ratios.count is 'count of the bigram; null if it is below the cut-off';
comment on column ratios.expected is 'the count if the two words were independent';
comment on column ratios.ratio is 'count / expected';
comment on column ratios.band is 'typical, neutral or unlikely; on a ladder, such as over5';
comment on column ratios.word_count is 'count of the word';
comment on column ratios.diagnostic_count is 'count of the diagnostic word';
