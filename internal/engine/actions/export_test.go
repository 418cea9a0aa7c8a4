package actions

// Tidy clears what r holds that has no effect: the leftovers in the cursors that are
// not under way, and spare states.
func (r *Run) Tidy() {
	r.played = r.position()
	r.root.tidy(true)
}

func (c *cursor) tidy(isActive bool) {
	for i := range c.parts {
		c.parts[i].tidy(isActive && c.stage != done && c.waitsFor(i))
	}
	if c.stage != running || !isActive {
		c.state = nil
	}
	if c.step.Kind == With && c.state == nil {
		c.parts = nil
	}
	if kept := c.kept(); len(kept) > 0 {
		c.yoyo = &yoyoMemory{states: kept, kept: len(kept)}
	} else {
		c.yoyo = nil
	}
	if !isActive || c.stage == done {
		*c = cursor{step: c.step, parent: c.parent, parts: c.parts, yoyo: c.yoyo}
	}
}

// DropShortcut has r's next frame take the plain path.
func (r *Run) DropShortcut() { r.single = singleTween{} }

// HasShortcut reports whether r's next frame may take the single-tween shortcut.
func (r *Run) HasShortcut() bool { return r.single.tween != nil }

// States returns the states of r's steps that still have an effect. It follows Tidy.
func (r *Run) States() (states []State) {
	r.root.walk(func(c *cursor) {
		states = append(states, c.kept()...)
		if c.state != nil {
			states = append(states, c.state)
		}
	})
	return states
}
