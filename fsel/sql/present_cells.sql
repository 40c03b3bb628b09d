-- One row per cell that the filters count as present, outside the held-out split. That is any filled
-- cell; but a measurement that most rows have is present only beyond its median, away from zero,
-- unless being filled splits the rows as evenly. A text's counts are no measurements.

create or replace view present_cells as
with filled as not materialized (
    select dataset, instance, feature, value
    from cells semi join training_instances using (dataset, instance)
),

dataset_sizes as (
    select dataset, count(*) as n from training_instances group by all
),

numeric_columns as (
    select dataset, feature, list(value) as filled_values
    from filled
    where dataset in (select name from datasets where kind != 'text')
    group by all
    having bool_or(value != 1)
),

measurements as (
    select
        dataset,
        feature,
        n,
        len(filled_values) as filled_rows,
        list_resize(filled_values, n, 0) as all_values,
        list_median(all_values) as median,
        case when median < 0 or list_max(all_values) <= 0 then -1 else 1 end as side
    from numeric_columns inner join dataset_sizes using (dataset)
    where 2 * filled_rows > n
),

-- Where nothing lies beyond the median, the median itself counts.
halves as (
    select
        *,
        list_filter(all_values, lambda v: side * v > side * median) as beyond,
        case when len(beyond) > 0 then beyond else list_filter(all_values, lambda v: v = median) end as present
    from measurements
),

cuts as (
    select dataset, feature, side, case when side > 0 then list_min(present) else -list_max(present) end as cut
    from halves
    where abs(2 * len(present) - n) < abs(2 * filled_rows - n)
)

select dataset, instance, feature
from filled left join cuts using (dataset, feature)
where cut is null or side * value >= cut;

comment on view present_cells is
    'one row per cell that the filters count, outside the held-out split: a measurement counts beyond its median';
comment on column present_cells.dataset is 'the dataset';
comment on column present_cells.instance is 'row, as in instances';
comment on column present_cells.feature is 'column, as in features';
