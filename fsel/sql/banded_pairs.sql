-- One row per word, diagnostic word and side whose band is known.
-- `words` names a table like ranked_words, and `total` is the corpus's token total. A bigram that
-- is absent from the source occurs fewer than `cutoff` times; with a null cutoff, nothing follows
-- from absence. Nor does it where the first word has no row in the table `first_words`: its file
-- may be missing. Words go by their integer ranks, which join far faster than text.

create or replace macro banded_pairs(
    ngrams, words, total, cutoff, thresholds := null, first_words := 'bigrams', least_expected := 5
) as table
with ranked as materialized (
    select rank, word, count, is_classified, is_diagnostic from query_table(words)
),

both_known as materialized (
    select
        bigrams.count,
        one.rank as rank1, one.count as n1, one.is_classified and two.is_diagnostic as on_right,
        two.rank as rank2, two.count as n2, one.is_diagnostic and two.is_classified as on_left
    from bigrams
    inner join ranked as one on w1 = one.word
    inner join ranked as two on w2 = two.word
    where source = ngrams and (on_left or on_right)
),

seen as not materialized (
    select rank2 as word_rank, rank1 as diagnostic_rank, true as is_left, count, n1, n2
    from both_known where on_left
    union all
    select rank1, rank2, false, count, n1, n2
    from both_known where on_right
),

-- Most words are known to start a bigram by now. Only the others are looked up, by a semi join,
-- which can skip row groups.
unseen as materialized (
    from ranked anti join (select distinct rank1 from both_known) on rank = rank1
),

found as materialized (
    select distinct w1 from query_table(first_words) semi join unseen on w1 = word
    where source = ngrams
),

never_first as (
    select rank from unseen anti join found on word = w1
),

marked as materialized (
    select *, rank not in (from never_first) as starts_bigrams from ranked
),

-- Pairs so frequent apart that even cutoff - 1 meetings would be in the lowest band, and that
-- `least_expected` are expected. The join only narrows the search; the conditions below it decide.
must_meet as (
    select
        one.rank as word_rank, two.rank as diagnostic_rank, unnest([true, false]) as is_left,
        unnest([two.starts_bigrams, one.starts_bigrams]) as is_evidence
    from (from marked where is_classified and cutoff is not null) as one
    inner join (
        select *, case when most > 0 then most * 1e6 / limits[1] else 0 end as enough
        from (select *, total as n, cutoff - 1 as most, _limits(thresholds) as limits from marked)
        where is_diagnostic
    ) as two on one.count::double >= 0.999 * greatest(enough, least_expected) * n / two.count
    where _band_number(most, one.count, two.count, n, limits) = 1
        and one.count::hugeint * two.count >= n::hugeint * least_expected
),

numbered as (
    select
        word_rank, diagnostic_rank, is_left, count, _band_number(count, n1, n2, n, limits) as number
    from (select *, total as n, _limits(thresholds) as limits from seen)
    union all
    select word_rank, diagnostic_rank, is_left, null, 1
    from must_meet anti join seen using (word_rank, diagnostic_rank, is_left)
    where is_evidence
)

select word_rank, diagnostic_rank, is_left, count, _band_names(limits)[number] as band
from (select *, _limits(thresholds) as limits from numbered);
