-- One value per bigram: how its count compares with chance.
-- n12 is the bigram's count, n1 and n2 its words' counts, n the corpus's token total.

create or replace macro expected_count(n1, n2, n) as n1::double * n2::double / n;

create or replace macro pmi_ratio(n12, n1, n2, n) as n12 / expected_count(n1, n2, n);

create or replace macro pmi(n12, n1, n2, n) as log2(nullif(pmi_ratio(n12, n1, n2, n), 0));

-- In integers, so that a ratio of exactly 5 or 0.2 is neutral however large the counts are.
create or replace macro ratio_band(n12, n1, n2, n) as
    case
        when n12::hugeint * n > n1::hugeint * n2 * 5 then 'typical'
        when n12::hugeint * n * 5 < n1::hugeint * n2 then 'unlikely'
        when n12::hugeint + n1 + n2 + n is not null then 'neutral'
    end;
