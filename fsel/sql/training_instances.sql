-- One row per instance outside the held-out split. That is the test split; or the dev split, where
-- there is none and other rows are left to train on.

create or replace macro _held_out(has_test, only_dev) as
    case when has_test or only_dev then 'test' else 'dev' end;

create or replace view training_instances as
select dataset, instance, name, label, labels
from instances
window own as (partition by dataset)
qualify split != _held_out(bool_or(split = 'test') over own, bool_and(split = 'dev') over own);

comment on view training_instances is
    'one row per instance outside the held-out split: the test split, or else the dev split';
comment on column training_instances.dataset is 'the dataset';
comment on column training_instances.instance is 'row, as in instances';
comment on column training_instances.name is 'as in instances';
comment on column training_instances.label is 'as in instances';
comment on column training_instances.labels is 'as in instances';
