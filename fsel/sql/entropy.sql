-- One value per list of counts or probabilities: its entropy in bits.
-- (DuckDB's own `entropy(column)` is an aggregate over raw values.)

create or replace macro _x_log2_x(x) as case when x = 0 then 0 else x * log2(x) end;

create or replace macro entropy_of(counts) as
    greatest(
        log2(nullif(list_sum(counts), 0))
        - list_sum(list_transform(counts, lambda n: _x_log2_x(n::double))) / list_sum(counts),
        0
    );

-- One value per split: the information gain in bits. `branches` has a list of class counts for
-- each branch, such as [[2, 3], [4, 0], [3, 2]].
create or replace macro split_gain(branches) as
    greatest(
        entropy_of(list_transform(
            generate_series(1, len(branches[1])),
            lambda class: list_sum(list_transform(branches, lambda branch: branch[class]))
        ))
        - list_sum(list_transform(branches, lambda branch: list_sum(branch) * entropy_of(branch)))
        / nullif(list_sum(flatten(branches)), 0),
        0
    );
