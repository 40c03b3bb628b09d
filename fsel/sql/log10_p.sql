-- One value per chi-square statistic x with one degree of freedom: log10 of its p-value.
-- The p-value, erfc(sqrt(x / 2)), underflows from x = 1,400 or so; its logarithm does not.

-- 1 + x/3 + x^2/15 + ..., by Horner's rule. erf(sqrt(x / 2)) is this times sqrt(2x / pi) e^(-x/2).
create or replace macro _erf_series(x) as
    list_reduce(range(65, 1, -2)::double[], lambda tail, odd: 1 + tail * x / odd, 1::double);

-- Laplace's z + 1/(z + 2/(z + ...)). erfc(z / sqrt(2)) is sqrt(2 / pi) e^(-z^2/2) over this.
create or replace macro _erfc_fraction(z) as
    list_reduce(range(32, 0, -1)::double[], lambda tail, step: z + step / tail, z);

create or replace macro log10_p(x) as
    case
        when x < 9 then log10(1 - sqrt(2 * x / pi()) * exp(-x / 2) * _erf_series(x::double))
        else log10(sqrt(2 / pi()) / _erfc_fraction(sqrt(x))) - x / (2 * ln(10))
    end;
