package savegame

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// fileWriter writes a file with one entity on each line.
type fileWriter struct {
	text    bytes.Buffer
	partial bool
	written int
}

// add writes an entity, of which the root is the first. It fails as soon as the file is too large.
// To spare the copies of a buffer that grows, it is told how many more entities follow.
func (w *fileWriter) add(saved *savedEntity, more int) error {
	switch w.written {
	case 0:
		fmt.Fprintf(&w.text, "{\"version\":%d,", format.Version)
		if w.partial {
			w.text.WriteString(`"partial":true,`)
		}
		w.text.WriteString("\n\"root\":")
	case 1:
		w.text.WriteString(",\n\"entities\":[\n")
	default:
		w.text.WriteString(",\n")
	}
	timeText := saved.Time
	saved.Time = nil // it is JSON on one line already, which the encoder would read through again
	if err := json.NewEncoder(&w.text).Encode(saved); err != nil {
		return err
	}
	w.text.Truncate(w.text.Len() - len("}\n"))
	if timeText != nil {
		w.text.WriteString(`,"time":`)
		w.text.Write(timeText)
	}
	w.text.WriteByte('}')
	w.written++
	switch {
	case more == 0 && w.written == 1:
		w.text.WriteString(",\n\"entities\":[\n]}\n")
	case more == 0:
		w.text.WriteString("\n]}\n")
	case w.written == 64:
		w.text.Grow(min(w.text.Len()/w.written, 4096) * min(more, 1<<14) * 3 / 2)
	}
	if err := format.CheckSize(w.text.Bytes()); err != nil {
		return fmt.Errorf(`%w; leave large fields out with the tag json:"-"`, err)
	}
	return nil
}
