-- One value per 2x2 table, laid out as for chi2: the likelihood-ratio statistic G-squared, and
-- the information gain in bits, which is the same quantity per row.

create or replace macro _g2_cell(seen, in_row, in_column, n) as
    case when seen = 0 then 0 else seen * ln(seen::double * n / (in_row * in_column)) end;

create or replace macro g2(a, b, c, d) as
    2 * greatest(
        (
            _g2_cell(a, a::double + b, a::double + c, a::double + b + c + d)
            + _g2_cell(d, c::double + d, b::double + d, a::double + b + c + d)
        ) + (
            _g2_cell(b, a::double + b, b::double + d, a::double + b + c + d)
            + _g2_cell(c, c::double + d, a::double + c, a::double + b + c + d)
        ),
        0
    );

create or replace macro gain(a, b, c, d) as
    g2(a, b, c, d) / (2 * ln(2) * greatest(a::double + b + c + d, 1));

-- One label's share of a feature's gain about all labels at once: their sum is that gain.
create or replace macro gain_term(a, b, c, d) as
    (
        _g2_cell(a, a::double + b, a::double + c, a::double + b + c + d)
        + _g2_cell(c, c::double + d, a::double + c, a::double + b + c + d)
    ) / (ln(2) * greatest(a::double + b + c + d, 1));

-- Dunning's G-squared for a bigram, from the same counts as pmi().
create or replace macro log_likelihood(n12, n1, n2, n) as
    g2(n12, greatest(n1 - n12, 0), greatest(n2 - n12, 0), greatest(n::hugeint - n1 - n2 + n12, 0));
