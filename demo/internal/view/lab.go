package view

import (
	"fmt"
	"image/color"
	"slices"
	"time"

	"github.com/ecstimer/ecstimer/demo/internal/play"
	"github.com/ecstimer/ecstimer/scheduler"
)

const trackLeft, trackRight = 310, right - 130

// timeline turns the lab's times into positions. It fills up, and then scrolls.
type timeline struct{ from time.Duration }

func (t timeline) x(when time.Duration) float64 {
	return trackLeft + (trackRight-trackLeft)*float64(max(when-t.from, 0))/float64(play.LabWindow)
}

func drawLab(c canvas, lab *play.Lab, cursor point) {
	t := timeline{max(lab.Now()-play.LabWindow, 0)}
	inks := []color.NRGBA{teal, coral, blue, blue, blue, violet, violet, violet, amber}
	for i, lane := range lab.Lanes {
		back := panel
		if lane.Click != nil && lane.Under(cursor) {
			back = raised
		}
		c.rect(at(left, lane.Top), right-left, play.LaneHeight, back)
		for second := t.from.Truncate(time.Second) + time.Second; second <= t.from+play.LabWindow; second += time.Second {
			c.rect(at(t.x(second), lane.Top), 1, play.LaneHeight, faded(edge, 0.6))
		}
		for _, end := range lab.Spikes {
			c.rect(at(t.x(end-play.LagSpike), lane.Top), t.x(end)-t.x(end-play.LagSpike), play.LaneHeight, faded(amber, 0.12))
		}
		c.rect(at(t.x(lab.Now()), lane.Top), 1, play.LaneHeight, muted)
		drawLane(c, t, lane, inks[i])
	}

	ours, theirs := lab.Lanes[0], lab.Lanes[1]
	drawDrift(c, t, ours, theirs)
	lost := ours.Calls - theirs.Calls
	c.text(at(right, ours.Top-18), fmt.Sprintf("cocos2d-x 3.2 has lost %d of these calls, or %.2f s", lost, (time.Duration(lost)*play.DriftInterval).Seconds()), strong(15, coral).right())

	for _, heading := range []struct {
		lane        int
		title, hint string
	}{
		{0, "Drift", "The same interval, two timings. A line joins every fifth call to its twin."},
		{2, "Long frames", fmt.Sprintf("Every 400 ms. Press L for one frame of %.1f s.", play.LagSpike.Seconds())},
		{5, "Control", "Click a lane."},
		{8, "Script", "Plain Go loops fire volleys of one to four. Click to start again."},
	} {
		p := at(left, lab.Lanes[heading.lane].Top-18)
		p.X += c.text(p, heading.title, strong(16, white)) + 12
		c.text(p, heading.hint, plain(14, muted))
	}
}

func drawLane(c canvas, t timeline, lane *play.Lane, ink color.NRGBA) {
	middle := lane.Top + play.LaneHeight/2
	c.rect(at(left, lane.Top), 3, play.LaneHeight, ink)
	c.text(at(left+16, middle-9), lane.Name, strong(15, white))
	c.text(at(left+16, middle+11), lane.Code, code(12, muted))

	marks := middle
	if lane.Click != nil {
		marks += 8 // the notes are above them
		drawNotes(c, t, lane)
	}

	// Calls of one frame stand on one spot, so they share a mark.
	together := 1
	for i, m := range lane.Marks {
		x := t.x(m.At)
		switch {
		case m.Note != "":
			c.rect(at(x, marks-12), 1, 24, white)
		case i+1 < len(lane.Marks) && lane.Marks[i+1].At == m.At && lane.Marks[i+1].Note == "":
			together++
		case together > 1:
			drawBigMark(c, at(x, marks), fmt.Sprintf("%d calls", together))
			together = 1
		case m.Missed > 0:
			drawBigMark(c, at(x, marks), fmt.Sprintf("%d missed", m.Missed))
		default:
			c.rect(at(x-1.5, marks-10), 3, 20, ink)
		}
	}

	status := fmt.Sprintf("%d calls", lane.Calls)
	if lane.Calls == 1 {
		status = "1 call"
	}
	switch {
	case lane.Timer == nil:
	case lane.Timer.Done():
		status = "done"
	case !lane.Timer.Active():
		status = "cancelled"
	case scheduler.IsPaused(lane.Entry):
		status = "paused"
	}
	if lane.Timer != nil {
		c.ring(at(trackRight+28, middle), 10, 3, 1, edge)
		c.ring(at(trackRight+28, middle), 10, 3, lane.Timer.Progress(), ink)
	}
	c.text(at(right-12, middle), status, plain(14, white).right())
}

// drawNotes writes the word of each click, unless the word of a later click is in the way.
func drawNotes(c canvas, t timeline, lane *play.Lane) {
	free, s := float64(right), plain(11, white).right()
	for _, m := range slices.Backward(lane.Marks) {
		if x := t.x(m.At) + 1; m.Note != "" && x <= free {
			free = x - c.text(at(x, lane.Top+9), m.Note, s) - 6
		}
	}
}

func drawBigMark(c canvas, p point, note string) {
	c.rect(p.Add(at(-2, -13)), 4, 26, amber)
	c.text(p.Add(at(-9, 0)), note, strong(13, amber).right())
}

func drawDrift(c canvas, t timeline, ours, theirs *play.Lane) {
	if len(ours.Marks) == 0 {
		return
	}
	for _, late := range theirs.Marks {
		if i := late.Number - ours.Marks[0].Number; late.Number%5 == 0 && i >= 0 && i < len(ours.Marks) {
			c.line(at(t.x(ours.Marks[i].At), ours.Top+34), at(t.x(late.At), theirs.Top+12), 1.2, faded(white, 0.6))
		}
	}
}
