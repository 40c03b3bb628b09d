-- One row per word, diagnostic word and side whose band is known.
-- `words` and `diagnostics` name tables with the columns (word, count); `total` is the corpus's
-- token total. A bigram that is absent from the source occurs fewer than `cutoff` times; with a
-- null cutoff, nothing follows from absence.

create or replace macro word_ratios(ngrams, words, diagnostics, total, cutoff) as table
with word_counts as (
    select word, count as n1 from query_table(words)
),

diagnostic_counts as (
    select word as diagnostic, count as n2 from query_table(diagnostics)
),

seen as materialized (
    select word, diagnostic, 'left' as side, count, n1, n2
    from bigrams
    inner join diagnostic_counts on w1 = diagnostic
    inner join word_counts on w2 = word
    where source = ngrams
    union all
    select word, diagnostic, 'right' as side, count, n1, n2
    from bigrams
    inner join diagnostic_counts on w2 = diagnostic
    inner join word_counts on w1 = word
    where source = ngrams
),

-- Pairs so frequent apart that even cutoff - 1 meetings would be unlikely. The first condition
-- only narrows the search; ratio_band decides.
must_meet as (
    select word, diagnostic, unnest(['left', 'right']) as side, n1, n2
    from word_counts
    inner join diagnostic_counts on n1::double >= 4.99 * (cutoff - 1) * total::double / n2
    where ratio_band(cutoff - 1, n1, n2, total) = 'unlikely'
),

known as (
    select * from seen
    union all by name
    select * from must_meet anti join seen using (word, diagnostic, side)
)

select
    word,
    diagnostic,
    side,
    count,
    expected_count(n1, n2, total) as expected,
    pmi_ratio(count, n1, n2, total) as ratio,
    ratio_band(coalesce(count, cutoff - 1), n1, n2, total) as band
from known;
