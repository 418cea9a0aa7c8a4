package overlay

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/listing"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Widths, in characters.
const (
	entityWidth, keyWidth, barWidth = 13, 15, 4
	timeWidth                       = 8 // of the time left, and of the interval
	countWidth, scaleWidth          = 5, 5

	barColumn = entityWidth + 1 + keyWidth + 1
	columns   = barColumn + barWidth + 2*(1+timeWidth) + 1 + countWidth + 1 + scaleWidth
)

// rowsPerDraw is how many rows a draw looks at, on average.
const rowsPerDraw = 2000

// rowsPerEntity is how many rows an entity gets, however many others there are.
const rowsPerEntity = 8

type line struct {
	text     string
	ink      color.NRGBA
	hasBar   bool
	progress float64
}

// panel is the overlay of one world, as lines of text.
type panel struct {
	engine *engine.Engine
	latest []line
	shown  []donburi.Entity // they keep their order, and newcomers go below them
	room   int
	reuse  int // how many more draws show latest
}

func newPanel(s *store.Store) *panel { return &panel{engine: engine.Of(s.World)} }

// lines returns at most room lines, and at least the summary. keep may be nil.
func (p *panel) lines(room int, keep func(*donburi.Entry) bool) []line {
	room = max(room, 1)
	p.reuse--
	if p.reuse >= 0 && room == p.room && keep == nil {
		return p.latest
	}
	l := listing.Build(p.engine, listing.Options{Entities: room, PerEntity: room, Keep: keep, Earlier: p.shown, Merge: true})
	p.layOut(l, room)
	p.room, p.reuse = room, l.Total/rowsPerDraw
	if keep != nil {
		p.reuse = 0 // the next draw may keep others
	}
	return p.latest
}

func (p *panel) layOut(l listing.Listing, room int) {
	summary := wrap(l.Summary())
	p.latest, p.shown = summary[:min(len(summary), room)], p.shown[:0]
	fixed := len(summary) + 2 // with the heading, and the count of the rest
	if len(l.Groups) == 0 || room <= fixed {
		return
	}
	p.latest = append(p.latest, line{text: row("entity", listing.Row{Key: "key", Left: "left", Interval: "interval", Count: "count", Scale: "scale"}), ink: dim})
	room -= fixed
	blocks, rest := make([][]line, len(l.Groups)), l.Total
	// The stopped get a third of the room first, so that a crowd cannot hide them.
	for pass, free := range [...]int{room / 3, room} {
		for i, g := range l.Groups {
			if blocks[i] != nil || pass == 0 && !g.Still {
				continue
			}
			block, things := linesOf(g, max(room/len(l.Groups), rowsPerEntity))
			if len(block) > min(free, room) && pass == 0 {
				break
			}
			if len(block) > room {
				block, things = linesOf(g, room-1)
			}
			if len(block) > room || things == 0 && g.Total > 0 {
				break
			}
			blocks[i] = block
			rest -= things
			free -= len(block)
			room -= len(block)
		}
	}
	for i, block := range blocks {
		if block != nil {
			p.latest = append(p.latest, block...)
			p.shown = append(p.shown, l.Groups[i].Entity)
		}
	}
	if rest > 0 {
		p.latest = append(p.latest, line{text: fmt.Sprintf("and %d more", rest), ink: dim})
	}
}

// wrap breaks text into lines, after its commas.
func wrap(text string) (lines []line) {
	for _, part := range strings.SplitAfter(text, ", ") {
		if last := len(lines) - 1; last >= 0 && len(lines[last].text)+len(part) <= columns {
			lines[last].text += part
		} else {
			lines = append(lines, line{text: part, ink: bright})
		}
	}
	return lines
}

// linesOf returns the lines of g, with at most mostRows of its rows, and how many things they show.
// The entity has a line of its own only if there is something to say of it.
func linesOf(g listing.Group, mostRows int) (lines []line, things int) {
	name, rows := g.Name, g.Rows[:max(min(len(g.Rows), mostRows), 0)]
	if notes := listing.Join(g.OwnWhy, g.Folded); notes != "" {
		own := line{text: clip(fmt.Sprintf("%-*s %s", entityWidth, clip(name, entityWidth), notes), columns), ink: dim}
		if g.OwnWhy != "" {
			own.ink = warning
		}
		lines = append(lines, own)
		name = ""
	}
	for _, r := range rows {
		each := line{row(name, r), bright, true, r.Progress}
		if r.Still {
			each.ink = dim
		}
		if r.Warning != "" { // it takes the place of the last three columns
			each.text = clip(string([]rune(each.text)[:barColumn+barWidth+1+timeWidth])+" "+r.Warning, columns)
			each.ink = warning
		}
		lines = append(lines, each)
		name = ""
	}
	return lines, g.Total - (len(g.Rows) - len(rows))
}

func row(entity string, r listing.Row) string {
	return fmt.Sprintf("%-*s %-*s %*s %*s %*s %*s %*s",
		entityWidth, clip(entity, entityWidth), keyWidth, clipKey(r.Key), barWidth, "", timeWidth, clip(r.Left, timeWidth),
		timeWidth, clip(r.Interval, timeWidth), countWidth, clip(r.Count, countWidth), scaleWidth, clip(r.Scale, scaleWidth))
}

// clipKey keeps the end of a field's path, as that tells it from its neighbours.
func clipKey(key string) string {
	if runes := []rune(key); len(runes) > keyWidth && strings.Contains(key, ".") {
		return "…" + string(runes[len(runes)-keyWidth+1:])
	}
	return clip(key, keyWidth)
}

func clip(s string, width int) string {
	if runes := []rune(s); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return s
}
