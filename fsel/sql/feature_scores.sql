-- One row per feature and label: their 2x2 table outside the held-out split, and its statistics.

create or replace view feature_scores as
with training as not materialized (
    select dataset, instance, coalesce(labels, [label]) as labels, labels is not null as multi_label
    from training_instances
),

labelled as not materialized (
    select dataset, instance, unnest(labels) as label from training
),

dataset_sizes as (
    select dataset, count(*) as n, bool_or(multi_label) as multi_label from training group by all
),

label_sizes as (
    select dataset, label, count(*) as n, count(*) over (partition by dataset) as n_labels
    from labelled
    group by dataset, label
),

feature_sizes as (
    select dataset, feature, count(*) as n from present_cells group by all
),

together as (
    select dataset, feature, label, count(*) as n
    from present_cells inner join labelled using (dataset, instance)
    group by all
),

counted as (
    select
        dataset,
        feature,
        features.name,
        label,
        coalesce(together.n, 0) as a,
        coalesce(feature_sizes.n, 0) - a as b,
        label_sizes.n - a as c,
        dataset_sizes.n - a - b - c as d,
        label_sizes.n_labels,
        dataset_sizes.multi_label
    from features
    inner join label_sizes using (dataset)
    inner join dataset_sizes using (dataset)
    left join feature_sizes using (dataset, feature)
    left join together using (dataset, feature, label)
),

tested as (
    select *, chi2(a, b, c, d) as chi2, exact_log10_p(a, b, c, d) as log10_p from counted
)

select
    * exclude (n_labels, multi_label),
    g2(a, b, c, d) as g2,
    gain(a, b, c, d) as gain,
    _corrected_log10_p(log10_p, n_labels, multi_label) as log10_p_corrected
from tested;

comment on view feature_scores is 'one row per feature and label, counted outside the held-out split';
comment on column feature_scores.dataset is 'the dataset';
comment on column feature_scores.feature is 'column, as in features';
comment on column feature_scores.name is 'name of the feature';
comment on column feature_scores.label is 'the class, set against all others';
comment on column feature_scores.a is 'instances with the feature and the label';
comment on column feature_scores.b is 'instances with the feature, without the label';
comment on column feature_scores.c is 'instances without the feature, with the label';
comment on column feature_scores.d is 'instances with neither';
comment on column feature_scores.chi2 is 'Pearson''s chi-square, without Yates''s correction';
comment on column feature_scores.log10_p is 'log10 of the exact p-value of chi2, for this label alone';
comment on column feature_scores.g2 is 'the likelihood-ratio statistic';
comment on column feature_scores.gain is 'information gain, in bits';
comment on column feature_scores.log10_p_corrected is
    'log10_p, corrected for the number of labels; `--p` uses a feature''s smallest';
