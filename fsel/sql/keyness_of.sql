-- One row per word and label of a table of documents: the label's words against all the others.
-- docs/keyness.md gives the method. A "text" here is the unit of the tests: a document, or all of a
-- group's documents that have the same labels, with its copies and near copies under those labels.

-- How many times the variance of a count is that of independent tokens (Rao and Scott's design
-- effect). The arguments are sums over texts: of the count c, c^2, c * size, size and size^2.
-- Null where that cannot be told: without the word, or from a single text.
create or replace macro _design_effect(total, squares, products, size, size_squares) as
    (squares - 2 * products * total / size + size_squares * pow(total / size, 2))
    / nullif(total * (1 - size_squares / size / size), 0);

-- At most 6% above the upper tail of the chi-square distribution with one degree of freedom, and
-- many times faster than log10_p.
create or replace macro _chi2_tail_bound(x) as
    2 * exp(-x / 2) / (sqrt(pi() * x / 2) + sqrt(pi() * x / 2 + 4));

-- The chance of the most lopsided table: `k` of `n` texts have the word, and `m` have the label.
create or replace macro _least_chance(k, m, n) as
    exp(list_min(list_transform(
        [least(k, m), greatest(k + m - n, 0)],
        lambda a: _ln_table_chance(a, k - a, m - a, n - k - m + a)
    )));

create or replace macro keyness_of(table_name) as table
-- The first branch supplies the columns that the table may lack.
with recursive _given as (
    select null::varchar[] as labels, null::varchar as "group" where false
    union all by name
    select * replace (label::varchar as label, text::varchar as text) from query_table(table_name)
),

-- One row per document. A piece is a group's documents under one set of labels, or exact copies.
_read as materialized (
    select hash(origin, label_set) as piece, label_set, words, len(words) as size
    from (
        select
            list_sort(list_distinct(coalesce(_given.labels, [label]))) as label_set,
            case when "group" is null then hash(text) else hash("group", true) end as origin,
            words_of(text) as words
        from _given
        where label is not null or _given.labels is not null
    )
),

-- MinHash: a piece's pairs of adjacent words are hashed into 64 bins, and each bin keeps its least.
least_pairs as materialized (
    select piece, any_value(labelled) as labelled, min(pair) as pair
    from (
        select piece, labelled, hash(hash(word), next) as pair
        from (
            select piece, hash(label_set) as labelled, unnest(words) as word, unnest(words[2:]) as next
            from _read
        )
        where next is not null
    )
    group by piece, pair & 63
),

holders as materialized (
    select labelled, pair, count(*) as pieces, min(piece) as earlier
    from least_pairs
    group by all
    having pieces > 1
),

-- What is common under several labels, such as a footer on every text, is no sign of copying.
common_pairs as (
    select pair
    from holders
    inner join (
        select hash(label_set) as labelled, count(distinct piece) as all_pieces from _read group by all
    ) using (labelled)
    where pieces > all_pieces / 10
    group by pair
    having count(*) > 1
),

marks as materialized (from least_pairs anti join common_pairs using (pair)),

sketches as materialized (
    select piece, bit_or(1::ubigint << (pair & 63)) as bins from marks group by piece
),

-- Each mark votes for the first piece that has it under the same labels. So a piece is compared with
-- a few others, however many there are.
candidates as (
    select piece, earlier
    from marks inner join holders using (labelled, pair) inner join sketches using (piece)
    where earlier < piece
    group by piece, earlier, bins
    having count(*) >= greatest(2, bit_count(bins) / 10)
),

-- The share of bins with equal marks estimates the share of their pairs that both pieces have.
-- A short phrase in common makes no copy.
alike as (
    select candidates.piece, earlier
    from candidates
    inner join marks as own using (piece)
    inner join marks as other on other.piece = earlier and other.pair = own.pair
    inner join sketches as own_sketch on own_sketch.piece = candidates.piece
    inner join sketches as other_sketch on other_sketch.piece = earlier
    group by candidates.piece, earlier
    having count(*) >= greatest(4, bit_count(any_value(own_sketch.bins | other_sketch.bins)) / 3)
),

near_copies as materialized (select piece, min(earlier) as earlier from alike group by piece),

-- A copy of a copy belongs to the same text. A text's `id` is its first piece.
originals as (
    select piece, earlier as id from near_copies where earlier not in (select piece from near_copies)
    union all
    select near_copies.piece, id from near_copies inner join originals on earlier = originals.piece
),

-- As a join, this would make DuckDB expect a thousand times the rows, and plan the rest badly.
_numbered as not materialized (
    select *, coalesce((select id from originals where originals.piece = _read.piece), piece) as id
    from _read
),

-- One row per text and label. In a sum over all labels, only a text's `first` row counts.
texts as materialized (
    select
        id,
        size,
        unnest(case when label_set = [] then [null] else label_set end) as label,
        (label is not distinct from label_set[1])::double as first
    from (select id, label_set, sum(size)::double as size from _numbered group by all)
),

classes as materialized (
    select
        label,
        count(*) filter (size > 0) as label_texts,
        sum(size) as size_inside,
        sum(size * size) as squares_inside,
        sum(sum(sign(size) * first)) over () as all_texts,
        sum(sum(size * first)) over () as all_size,
        all_size - size_inside as size_outside,
        sum(sum(size * size * first)) over () - squares_inside as squares_outside
    from texts
    group by label
),

-- One row per text, label and word; `c` is its count there.
counts as (
    select label, size, first, word, c
    from (
        select id, word, count(*)::double as c
        from (select id, unnest(words) as word from _numbered)
        group by all
    )
    inner join texts using (id)
),

by_label as materialized (
    select
        label,
        word,
        sum(c) as inside,
        sum(c * c) as squares,
        sum(c * size) as products,
        sum(first) as first_texts,
        sum(c * first) as first_count,
        sum(c * c * first) as first_squares,
        sum(c * size * first) as first_products,
        list({'c': c, 'size': size, 'first': first}) as uses
    from counts
    group by label, word
),

by_word as materialized (
    select
        word,
        sum(first_texts) as word_texts,
        sum(first_count) as total,
        sum(first_squares) as all_squares,
        sum(first_products) as all_products
    from by_label
    group by word
),

-- A text is high if the word is more frequent in it than in the whole corpus.
-- Gries's DP is 1 less the overlap of the texts' shares of the word with their shares of the size.
present as materialized (
    select
        label,
        word,
        inside,
        squares,
        products,
        len(uses) as texts_inside,
        [x['first'] for x in uses if x['c'] * all_size > total * x['size']] as high_uses,
        len(high_uses) as high_inside,
        1 - list_sum([least(x['c'] * size_inside, x['size'] * inside) for x in uses])
        / (inside * size_inside) as dp
    from by_label left join by_word using (word) left join classes using (label)
),

vocabulary as materialized (
    from by_word
    left join (
        select word, coalesce(sum(list_sum(high_uses)), 0) as high from present group by all
    ) using (word)
),

-- The exact test of the high texts. Most words share their 2x2 table, so each is tested once.
tables as (
    select label, high, high_inside from present left join vocabulary using (word)
    union
    select label, high, 0
    from (select distinct high from vocabulary) cross join classes
),

exact_tests as materialized (
    select
        *,
        sign(high_inside * all_texts - high * label_texts) as direction,
        pow(10, exact_log10_p(
            high_inside,
            high - high_inside,
            label_texts - high_inside,
            all_texts - label_texts - high + high_inside
        )) as exact_p,
        _least_chance(high, label_texts, all_texts) < 0.01 as testable
    from tables left join classes using (label)
),

-- Every word under every label. That can be many millions of rows, so they are never held.
pairs as not materialized (
    select * exclude (high_uses)
    from present
    left join vocabulary using (word)
    left join exact_tests using (label, high, high_inside)
    union all by name
    select *, 0 as inside, 0 as squares, 0 as products, 0 as texts_inside
    from vocabulary inner join exact_tests using (high)
    anti join by_label using (label, word)
    where high_inside = 0 and size_inside > 0
),

-- The other test is G-squared over the burstiness. `inside` is under the label, `outside` elsewhere.
scored as not materialized (
    select
        *,
        total - inside as outside,
        g2(inside, outside, size_inside - inside, size_outside - outside) as g2,
        _design_effect(inside, squares, products, size_inside, squares_inside) as effect_inside,
        _design_effect(
            outside, all_squares - squares, all_products - products, size_outside, squares_outside
        ) as effect_outside,
        greatest(
            1,
            size_outside / all_size * coalesce(effect_inside, effect_outside)
            + size_inside / all_size * coalesce(effect_outside, effect_inside)
        ) as burstiness,
        g2 / burstiness as adjusted_g2,
        direction * (inside * size_outside - outside * size_inside) > 0 as agreed
    from pairs
    where label is not null
),

-- A word must pass both tests, in the same direction.
tested as not materialized (
    select *, case when agreed then greatest(exact_p, _chi2_tail_bound(adjusted_g2)) else 1 end as p
    from scored
),

-- Benjamini and Hochberg's correction, over all the testable words and labels.
ranked as (
    select p, p * sum(count(*)) over () / sum(count(*)) over (order by p) as scaled
    from tested
    where testable
    group by p
),

corrected as (
    select p, true as testable, min(scaled) over (order by p desc) as q
    from ranked
)

select
    word,
    label,
    inside::bigint as count,
    g2,
    -- Half an occurrence stands in for none, but must not reverse the direction.
    case
        when size_outside = 0 then null
        when inside = 0 then least(log2(0.5 * size_outside / (outside * size_inside)), 0)
        when outside = 0 then greatest(log2(inside * size_outside / (0.5 * size_inside)), 0)
        else log2(inside * size_outside / (outside * size_inside))
    end as log_ratio,
    coalesce(q, 1) as q,
    p,
    outside::bigint as other_count,
    1e6 * inside / size_inside as per_million,
    1e6 * outside / nullif(size_outside, 0) as other_per_million,
    texts_inside as texts,
    (word_texts - texts_inside)::bigint as other_texts,
    dp,
    burstiness
from tested left join corrected using (p, testable);
