package listing

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

const barWidth = 10

// Summary returns the totals in one line.
func (l Listing) Summary() string {
	var kinds []string
	if l.Timers > 0 || l.Rows() == 0 {
		kinds = append(kinds, count(l.Timers, "timer", "timers"))
	}
	if l.Actions > 0 {
		kinds = append(kinds, count(l.Actions, "action", "actions"))
	}
	if l.Hooks > 0 {
		kinds = append(kinds, count(l.Hooks, "hook", "hooks"))
	}
	return fmt.Sprintf("%s on %s, %d stopped", strings.Join(kinds, ", "), count(l.Entities, "entity", "entities"), l.Stopped)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// Print writes l as a table.
func (l Listing) Print(out io.Writer) error {
	var table bytes.Buffer
	tw := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(tw, l.Summary())
	if l.Rows() > 0 {
		fmt.Fprintln(tw, "entity\tkey\tprogress\tleft\tcount\tscale\tpaused by")
	}
	for _, g := range slices.Concat(l.Moving, l.Still) {
		for _, r := range g.Rows {
			filled := int(r.Progress * barWidth)
			bar := strings.Repeat("#", filled) + strings.Repeat(".", barWidth-filled)
			fmt.Fprintf(tw, "%s\t%s\t[%s]\t%s\t%s\t%s\t%s\n", g.Entity, r.Key, bar, r.Left, r.Count, r.Scale, r.Paused)
		}
		if g.More > 0 {
			fmt.Fprintf(tw, "%s\t%d more\t\t\t\t\t\n", g.Entity, g.More)
		}
	}
	if more := l.Entities - len(l.Moving) - len(l.Still); more > 0 {
		fmt.Fprintln(tw, "and", count(more, "more entity", "more entities"))
	}
	tw.Flush()

	var trimmed bytes.Buffer
	for line := range bytes.Lines(table.Bytes()) {
		trimmed.Write(bytes.TrimRight(line, " \n"))
		trimmed.WriteByte('\n')
	}
	_, err := trimmed.WriteTo(out)
	return err
}
