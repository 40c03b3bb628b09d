-- One row per attribute of a dataset: the information gain of a split on all its values at once,
-- outside the held-out split. Rows that have none of its values are one more branch.

create or replace view attribute_scores as
with by_value as (
    select dataset, attribute, feature, label, a, a + c as label_size
    from feature_scores
    inner join features using (dataset, feature)
    where attribute is not null and attribute != features.name  -- a number has no values
        -- In these tasks a row can have several features of one attribute, so they are no split.
        and dataset not in (select name from datasets where kind in ('pos', 'chunk', 'tag'))
),

branches as (
    select dataset, attribute, feature, label, a as n from by_value
    union all
    select dataset, attribute, null, label, greatest(any_value(label_size) - sum(a), 0)::bigint
    from by_value
    group by all
),

class_counts as (
    select dataset, attribute, feature, list(n order by label) as counts from branches group by all
)

select dataset, attribute, split_gain(list(counts order by feature)) as gain
from class_counts
group by all;

comment on view attribute_scores is 'one row per categorical attribute, outside the held-out split';
comment on column attribute_scores.dataset is 'the dataset';
comment on column attribute_scores.attribute is 'the column of the table';
comment on column attribute_scores.gain is 'information gain of its multi-way split, in bits';
