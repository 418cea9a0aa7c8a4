package actions

import "github.com/ecstimer/ecstimer/internal/state/snapshot"

// Capture records every run in log. No script may be running.
func (rn *Runner) Capture(log *snapshot.Log) {
	for _, list := range [...]*[]*Run{&rn.all, &rn.awake, &rn.woken} {
		snapshot.Slice(log, list)
	}
	snapshot.Slice(log, &rn.endings)
	snapshot.Value(log, &rn.counts)
	snapshot.Value(log, &rn.Ranks)
	rn.sleeping.Capture(log)
	rn.byID.Capture(log)

	runs, parts := snapshot.HandlesOf[Run](log), snapshot.SlicesOf[cursor](log)
	yoyos, states := snapshot.ValuesOf[yoyoMemory](log), snapshot.SlicesOf[State](log)
	capture := func(c *cursor) {
		if len(c.parts) > 0 {
			parts.Add(&c.parts)
		}
		if c.yoyo != nil {
			yoyos.Add(c.yoyo)
			states.Add(&c.yoyo.states)
			for _, state := range c.yoyo.states {
				state.Capture(log)
			}
		} else if c.state != nil {
			c.state.Capture(log)
		}
	}
	for r := range rn.eachActive {
		runs.Add(r)
		r.root.walk(capture)
	}
}

// EndHandles leaves every handle of the world inactive and harmless, for a restore
// to overwrite those that it knows. It runs none of the game's code: see [Runner.EndScripts].
func (rn *Runner) EndHandles() {
	for r := range rn.eachActive {
		*r = Run{endedIn: rn.history.Era()}
	}
}

// EndScripts unwinds every script, and leaves the runs as they are. It precedes a restore.
func (rn *Runner) EndScripts() {
	for r := range rn.eachActive {
		r.stopScripts(&r.root)
	}
	rn.Unwind()
}

// Restored is called after a restore. The keys are in a map, which the log has not recorded.
func (rn *Runner) Restored() {
	rn.toCompact = true
	clear(rn.keyed)
	for r := range rn.eachActive {
		if r.key != "" {
			rn.keyed[runKey{r.entity, r.key}] = r
		}
	}
}
