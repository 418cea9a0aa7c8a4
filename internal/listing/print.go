package listing

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

const barWidth = 10

// Summary returns the totals in one line.
func (l Listing) Summary() string {
	return fmt.Sprintf("%s on %s, %d stopped", l.Counts(), count(l.Entities, "entity", "entities"), l.Stopped)
}

// Counts returns the number of each kind of thing that there is.
func (l Listing) Counts() string {
	var kinds []string
	if l.Timers > 0 || l.Total() == 0 {
		kinds = append(kinds, count(l.Timers, "timer", "timers"))
	}
	if l.Actions > 0 {
		kinds = append(kinds, count(l.Actions, "action", "actions"))
	}
	if l.Hooks > 0 {
		kinds = append(kinds, count(l.Hooks, "hook", "hooks"))
	}
	if l.Fields > 0 {
		kinds = append(kinds, count(l.Fields, "field", "fields"))
	}
	return strings.Join(kinds, ", ")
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
	if len(l.Groups) > 0 {
		fmt.Fprintln(tw, "entity\tkey\tprogress\tleft\tinterval\tcount\tscale\tnotes")
	}
	more := l.Entities
	for _, g := range l.Groups {
		more -= min(g.Total, 1)
		if g.Folded != "" || len(g.Rows) == 0 {
			fmt.Fprintf(tw, "%s\t\t\t\t\t\t%s\t%s\n", g.Name, g.Scale, Join(g.Folded, g.Why))
		}
		for _, r := range g.Rows {
			filled := int(r.Progress * barWidth)
			bar := strings.Repeat("#", filled) + strings.Repeat(".", barWidth-filled)
			fmt.Fprintf(tw, "%s\t%s\t[%s]\t%s\t%s\t%s\t%s\t%s\n", g.Name, r.Key, bar, r.Left, r.Interval, r.Count, r.Scale, Join(r.Warning, r.Why))
		}
		if g.More > 0 {
			fmt.Fprintf(tw, "%s\t%d more\t\t\t\t\t\t\n", g.Name, g.More)
		}
	}
	if more > 0 {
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
