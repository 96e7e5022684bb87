# The control flow of one kernel, whose steps 1 to `steps` are in operation[] and target_of[].

function link(from, to) {
    successor[from, ++successors[from]] = to
}

function link_steps(    i, later, named) {
    split("", successors)
    for (i = 1; i <= steps; i++)
        if (operation[i] ~ /^(jump|branch)$/ && target_of[i] in step_at)
            named[step_at[target_of[i]]] = 1
    for (i = 1; i <= steps; i++) {
        if (operation[i] !~ /^(jump|end|trap)$/ && i < steps)
            link(i, i + 1)
        if (operation[i] !~ /^(jump|branch)$/)
            continue
        if (target_of[i] in step_at)
            link(i, step_at[target_of[i]])
        # A switch leads to the code that nothing else leads to.
        for (later = i + 1; target_of[i] == "table" && later <= steps; later++)
            if (operation[later - 1] ~ /^(jump|end)$/ && !(later in named))
                link(i, later)
        # A computed jump may lead past any other.
        for (later = i + 1; target_of[i] == "any" && later <= steps; later++)
            if (operation[later - 1] ~ /^(jump|branch|end)$/)
                link(i, later)
    }
}

# A jump backwards need not be a loop, so this looks for a way back to the step itself.
function is_looped(step,    seen, stack, depth, at, i) {
    for (stack[depth = 1] = step; depth > 0;) {
        at = stack[depth--]
        for (i = 1; i <= successors[at]; i++) {
            if (successor[at, i] == step)
                return 1
            if (!(successor[at, i] in seen))
                seen[stack[++depth] = successor[at, i]] = 1
        }
    }
    return 0
}

# Sets reached[step, 1] for what follows an odd number of clock readings, and [step, 0] for an even.
function follow_clocks(    step_stack, state_stack, depth, at, state, i) {
    split("", reached)
    step_stack[depth = 1] = 1
    state_stack[1] = 0
    while (depth > 0) {
        at = step_stack[depth]
        state = state_stack[depth--]
        if ((at, state) in reached)
            continue
        reached[at, state] = 1
        for (i = 1; i <= successors[at]; i++) {
            step_stack[++depth] = successor[at, i]
            state_stack[depth] = operation[at] == "clock" ? 1 - state : state
        }
    }
}

function is_timed(step) {
    return (step, 1) in reached && !((step, 0) in reached)
}

# Whether that operation follows before the load at `step` is waited for.
function follows_at_once(step, wanted) {
    while (++step <= steps && operation[step] !~ /^(wait|jump|end)$/)
        if (operation[step] == wanted)
            return 1
    return 0
}
