-- One row per stretch of a held-out sentence that a run chunked wrongly, with five tokens on each
-- side. A stretch ends at the first place where neither the true nor the predicted chunk goes on.

-- A token as it stands in a bracketing. The labels are those that fsel learns: B, I, E, 1 and O.
create or replace macro _bracketed(form, label) as
    case when label[1] in ('B', '1') then '[' || ltrim(label[3:] || ' ') else '' end
    || form
    || case when label[1] in ('E', '1') then ']' else '' end;

create or replace view chunk_errors as
with labelled as (
    select
        p.run, p.model, p.method, p.size, p.protocol, i.sentence, i.position, p.name as form,
        -- HunTag's two kinds of NP are scored as one.
        regexp_replace(p.label, 'N_(1|2\+)$', 'NP') as truth,
        regexp_replace(p.predicted, 'N_(1|2\+)$', 'NP') as guess
    from predictions as p
    inner join runs as r using (run)
    inner join instances as i on i.dataset = r.dataset and i.instance = p.instance
    where r.dataset in (select name from datasets where kind = 'chunk')
),

in_context as (
    select
        *,
        count_if(truth[1] not in ('I', 'E') and guess[1] not in ('I', 'E')) over sentence as stretch,
        string_agg(form, ' ') over (sentence rows between 5 preceding and 1 preceding) as before,
        string_agg(form, ' ') over (sentence rows between 1 following and 5 following) as after
    from labelled
    window sentence as (partition by run, model, method, size, protocol, sentence order by position)
)

select
    run, model, method, size, protocol, sentence,
    min(position) as position,
    case
        when bool_and(guess = 'O') then 'missed'
        when bool_and(truth = 'O') then 'spurious'
        when bool_and(truth[1] = guess[1]) then 'type'
        else 'boundary'
    end as error,
    coalesce(arg_min_null(before, position), '') as before,
    string_agg(_bracketed(form, truth), ' ' order by position) as truth,
    string_agg(_bracketed(form, guess), ' ' order by position) as predicted,
    coalesce(arg_max_null(after, position), '') as after
from in_context
group by run, model, method, size, protocol, sentence, stretch
having bool_or(in_context.truth != guess);

comment on view chunk_errors is
    'one row per stretch of a held-out sentence that a run chunked wrongly; none for a stale run';
comment on column chunk_errors.run is 'number of the run';
comment on column chunk_errors.model is 'as in predictions';
comment on column chunk_errors.method is 'as in predictions';
comment on column chunk_errors.size is 'as in predictions';
comment on column chunk_errors.protocol is 'as in predictions';
comment on column chunk_errors.sentence is 'number of the sentence, as in tokens';
comment on column chunk_errors.position is 'place of the first token in the sentence, from 0';
comment on column chunk_errors.error is 'missed, spurious, type (the span is right) or boundary';
comment on column chunk_errors.before is 'up to five tokens before';
comment on column chunk_errors.truth is 'the tokens with their true chunks, such as [NP the cat]';
comment on column chunk_errors.predicted is 'the tokens with the predicted chunks';
comment on column chunk_errors.after is 'up to five tokens after';
