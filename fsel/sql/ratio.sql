-- One value per bigram: how its count compares with chance.
-- n12 is the bigram's count, n1 and n2 its words' counts, n the corpus's token total.

create or replace macro expected_count(n1, n2, n) as n1::double * n2::double / n;

create or replace macro pmi_ratio(n12, n1, n2, n) as n12 / expected_count(n1, n2, n);

create or replace macro pmi(n12, n1, n2, n) as log2(nullif(pmi_ratio(n12, n1, n2, n), 0));

-- Thresholds as whole millionths, rising. Null stands for the thesis's.
create or replace macro _limits(thresholds) as
    case
        when thresholds is null then [200000, 5000000]
        when coalesce(list_min(thresholds::double[]) < 0, true)
            then error('thresholds is a list of ratios from 0 up, such as [0.2, 5].')
        else list_sort(list_distinct([round(t * 1e6)::bigint for t in thresholds::double[]]))
    end;

-- The sign of the ratio minus a limit. Close calls are settled in integers, so that a ratio of
-- exactly 5 is not above 5 however large the counts are.
create or replace macro _against(n12, n1, n2, n, millionths) as
    case
        when n12::double * n * 999999.99 > n1::double * n2 * millionths then 1
        when n12::double * n * 1000000.01 < n1::double * n2 * millionths then -1
        else sign(
            n12::hugeint * n * (1000000 // gcd(millionths, 1000000))
            - n1::hugeint * n2 * (millionths // gcd(millionths, 1000000))
        )
    end;

create or replace macro _spelt(millionths) as
    rtrim(rtrim(printf('%d.%06d', millionths // 1000000, millionths % 1000000), '0'), '.');

-- From the lowest band up. Two limits make the thesis's three bands. Any other number makes a
-- ladder, on which a band is named for the highest limit that the ratio is above.
create or replace macro _band_names(limits) as
    case
        when len(limits) = 2 then ['unlikely', 'neutral', 'typical']
        else ['upto' || _spelt(limits[1])] || ['over' || _spelt(rung) for rung in limits]
    end;

-- A place in _band_names, from 1. Both limits of `neutral` belong to it.
create or replace macro _band_number(n12, n1, n2, n, limits) as
    case
        when n12::double + n1 + n2 + n is null then null
        when len(limits) = 2
            then 1 + (_against(n12, n1, n2, n, limits[1]) >= 0)::int
                + (_against(n12, n1, n2, n, limits[2]) > 0)::int
        else 1 + len(list_filter(limits, lambda rung: _against(n12, n1, n2, n, rung) > 0))
    end;

create or replace macro ratio_band(n12, n1, n2, n, thresholds := null) as
    _band_names(_limits(thresholds))[_band_number(n12, n1, n2, n, _limits(thresholds))];
