package listing

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

const barWidth = 10

// kindNames has the singular and the plural of each kind.
var kindNames = [kinds][2]string{
	{"timer", "timers"}, {"action", "actions"}, {"hook", "hooks"},
	{"cooldown", "cooldowns"}, {"set of charges", "sets of charges"}, {"stopwatch", "stopwatches"}, {"animator", "animators"},
}

// Summary returns the totals in one line.
func (l Listing) Summary() string {
	var counts []string
	for k, n := range l.byKind {
		if n > 0 || l.Total == 0 && kind(k) == timerKind {
			counts = append(counts, count(n, kindNames[k][0], kindNames[k][1]))
		}
	}
	return fmt.Sprintf("%s on %s, %d stopped", strings.Join(counts, ", "), count(l.Entities, "entity", "entities"), l.Stopped)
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
