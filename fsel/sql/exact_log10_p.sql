-- One value per 2x2 table, laid out as for chi2: log10 of the exact p-value of its chi-square.
--
-- Among all tables with the same row and column totals, `a` is hypergeometric. The p-value is the
-- chance that it lies at least as far from its expected value as it does here, on either side.
-- The chi-square distribution can understate that chance by many orders of magnitude when a
-- feature or a label is rare. Everything is in logarithms, so nothing underflows.

-- ln of the chance of this very table, given its totals.
create or replace macro _ln_table_chance(a, b, c, d) as
    lgamma(a + b + 1) + lgamma(c + d + 1) + lgamma(a + c + 1) + lgamma(b + d + 1)
    - lgamma(a + b + c + d + 1) - lgamma(a + 1) - lgamma(b + 1) - lgamma(c + 1) - lgamma(d + 1);

-- The chance that the first cell is a + k + 1, over the chance that it is a + k.
create or replace macro _step_ratio(a, b, c, d, k) as
    (b - k) * (c - k) / ((a + k + 1) * (d + k + 1));

-- How many steps to sum: to the last possible table, or about five standard deviations.
-- The limit of 4,000 bounds the memory. It is reached only if every cell is above 600,000.
create or replace macro _tail_steps(a, b, c, d) as
    least(b, c, 4000, 6 + 5 / sqrt(1 / (a + 1) + 1 / (b + 1) + 1 / (c + 1) + 1 / (d + 1)))::bigint;

-- ln of the chance that the first cell is `a` or more, for an `a` above its expected value.
-- The sum is by Horner's rule. The ratios only fall, so a geometric series bounds the steps that
-- are left out, and cutting the sum short can only make the p-value larger.
create or replace macro _ln_upper_tail(a, b, c, d) as
    case
        when b < 0 or c < 0 then '-infinity'::double
        else _ln_table_chance(a, b, c, d) + ln(list_reduce(
            range(_tail_steps(a, b, c, d) - 1, -1, -1)::double[],
            lambda tail, k: 1 + tail * _step_ratio(a, b, c, d, k),
            1 / (1 - _step_ratio(a, b, c, d, _tail_steps(a, b, c, d)))
        ))
    end;

-- The table with its columns in the order that puts `a` above its expected value.
create or replace macro _upper_table(a, b, c, d) as
    case
        when a::double * d >= b::double * c then [a::double, b::double, c::double, d::double]
        else [b::double, a::double, d::double, c::double]
    end;

-- How far `a` must move to lie at least as far from its expected value on the other side.
-- That is 2 |ad - bc| / n rounded up, in whole numbers so that an equally far table counts.
create or replace macro _mirror_distance(a, b, c, d) as
    (2 * abs(a::hugeint * d::hugeint - b::hugeint * c::hugeint) - 1)
    // (a::hugeint + b + c + d)::hugeint + 1;

-- ln(e^x + e^y) of a list [x, y].
create or replace macro _ln_sum(pair) as
    greatest(pair[1], pair[2]) + ln(1 + exp(-abs(pair[1] - pair[2])));

-- The table moved `far` to the other side, with its columns swapped to make that an upper tail too.
create or replace macro _mirror_table(a, b, c, d, far) as [b + far, a - far, d - far, c + far];

-- A macro has no variables, so each step is a lambda over a list of one, and is computed once.
-- The values are lists, not structs: a caller's table named `t` would capture `t.a`.
create or replace macro _ln_both_tails(a, b, c, d) as
    [_upper_table(a, b, c, d) || [_mirror_distance(a, b, c, d)::double]]
    .list_transform(lambda t: [t[1:4], _mirror_table(t[1], t[2], t[3], t[4], t[5])])
    .list_transform(lambda two: list_transform(two, lambda t: _ln_upper_tail(t[1], t[2], t[3], t[4])))
    .list_transform(lambda tails: least(_ln_sum(tails), 0))[1];

create or replace macro exact_log10_p(a, b, c, d) as
    case
        when a::double + b + c + d is null or least(a, b, c, d) < 0 then null
        -- No table is nearer to the expected one. In sparse data, most tables end here.
        when 2 * abs(a::double * d - b::double * c) <= a::double + b + c + d then 0
        else _ln_both_tails(a, b, c, d) / ln(10)
    end;

-- Bonferroni's correction for trying a feature against every label. With two classes and one
-- label a row, the two tables are mirror images, so there is only one test.
create or replace macro _corrected_log10_p(log10_p, n_labels, multi_label) as
    case
        when n_labels <= 2 and not multi_label then log10_p
        else least(log10_p + log10(greatest(n_labels, 1)), 0)
    end;
