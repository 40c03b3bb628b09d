-- One row per non-zero cell of a dataset's matrix.

create or replace view cells as
select
    dataset,
    instance,
    unnest(features) as feature,
    coalesce(unnest("values"), 1) as value
from matrix_rows;

comment on view cells is 'one row per non-zero cell of a dataset''s matrix';
comment on column cells.dataset is 'the dataset';
comment on column cells.instance is 'row, as in instances';
comment on column cells.feature is 'column, as in features';
comment on column cells.value is 'the raw value: no tf-idf, no cut-off';
