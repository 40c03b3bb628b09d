-- One value per 2x2 table: Pearson's chi-square, without Yates's correction.
--
--                   label   other labels
--   feature           a          b
--   no feature        c          d
--
-- An empty row or column gives 0. The determinant is exact, and the factors are paired so that
-- a table and its mirror images get the very same double, and tie.

create or replace macro chi2(a, b, c, d) as
    coalesce(
        (a::double + b + c + d) * pow((a::hugeint * d - b::hugeint * c)::double, 2)
        / nullif(((a::double + b) * (c::double + d)) * ((a::double + c) * (b::double + d)), 0),
        0 * (a::double + b + c + d)
    );

-- One label's share of scikit-learn's chi-square, which leaves out the row of absent cells.
-- `seen` is the feature's sum under the label, and `expected` its share of the feature's whole sum.
create or replace macro chi2_sklearn_term(seen, expected) as
    coalesce(pow(seen - expected, 2) / nullif(expected, 0), 0);
