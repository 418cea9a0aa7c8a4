package overlay

import (
	"fmt"
	"slices"

	"github.com/ecstimer/ecstimer/internal/access"
	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/listing"
	"github.com/ecstimer/ecstimer/internal/store"
)

// Widths, in characters.
const (
	entityWidth, keyWidth, barWidth   = 14, 15, 7
	leftWidth, countWidth, scaleWidth = 8, 6, 6

	barColumn = entityWidth + 1 + keyWidth + 1
	columns   = barColumn + barWidth + 1 + leftWidth + 1 + countWidth + 1 + scaleWidth
)

// rowsPerDraw is how many rows a draw looks at, on average.
const rowsPerDraw = 2000

type ink uint8

const (
	bright ink = iota
	dim
	warning
)

type line struct {
	text     string
	ink      ink
	hasBar   bool
	progress float64
}

// panel is the overlay of one world, as lines of text.
type panel struct {
	engine *engine.Engine
	latest []line
	room   int
	reuse  int // how many more draws show latest
}

func newPanel(s *store.Store) *panel { return &panel{engine: access.Engine(s.World)} }

// lines returns at most room lines, and at least the summary.
func (p *panel) lines(room int) []line {
	room = max(room, 1)
	p.reuse--
	if p.reuse < 0 || room != p.room {
		l := listing.Build(p.engine, listing.Limits{Entities: room, PerEntity: room})
		p.latest, p.room, p.reuse = layOut(l, room), room, l.Rows()/rowsPerDraw
	}
	return p.latest
}

func layOut(l listing.Listing, room int) []line {
	lines := []line{{text: l.Summary()}}
	const fixed = 3 // the summary, the heading, and the count of the rest
	if l.Rows() == 0 || room <= fixed {
		return lines
	}
	lines = append(lines, line{text: row("entity", "key", "left", "count", "scale"), ink: dim})

	// The stopped get a third of the room, and whatever the moving leave.
	room -= fixed
	still, _ := section(l.Still, room/3)
	moving, shownMoving := section(l.Moving, room-len(still))
	still, shownStill := section(l.Still, room-len(moving))
	lines = append(append(lines, moving...), still...)
	if rest := l.Rows() - shownMoving - shownStill; rest > 0 {
		lines = append(lines, line{text: fmt.Sprintf("and %d more", rest), ink: dim})
	}
	return lines
}

// section lays groups out in room lines, and returns how many rows it shows.
// No entity may crowd the others out. A heading says why the rows below it are stopped.
func section(groups []listing.Group, room int) (lines []line, shown int) {
	heading := ""
	for _, g := range groups {
		for i, r := range g.Rows[:min(len(g.Rows), max(room/len(groups), 6))] {
			timer := line{row("", r.Key, r.Left, r.Count, r.Scale), bright, true, r.Progress}
			if i == 0 {
				timer.text = row(g.Entity, r.Key, r.Left, r.Count, r.Scale)
			}
			more, why := []line{timer}, ""
			if r.Still {
				more[0].ink, why = dim, "at scale 0:"
			}
			if r.Paused != "" {
				why = "paused by " + r.Paused + ":"
			}
			if why != "" && why != heading {
				more = slices.Insert(more, 0, line{text: clip(why, columns), ink: warning})
			}
			if len(lines)+len(more) > room {
				return lines, shown
			}
			lines, shown, heading = append(lines, more...), shown+1, why
		}
	}
	return lines, shown
}

func row(entity, key, left, count, scale string) string {
	return fmt.Sprintf("%-*s %-*s %*s %*s %*s %*s",
		entityWidth, clip(entity, entityWidth), keyWidth, clip(key, keyWidth), barWidth, "",
		leftWidth, clip(left, leftWidth), countWidth, clip(count, countWidth), scaleWidth, clip(scale, scaleWidth))
}

func clip(s string, width int) string {
	if runes := []rune(s); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return s
}
