package savefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a kind of file.
type Format struct {
	Version int    // the newest
	MaxMiB  int    // of a file
	Holds   string // such as "one entity"
}

func (format Format) reads(version int) bool { return 1 <= version && version <= format.Version }

// Text returns a file as UTF-8, with no byte-order mark.
func (format Format) Text(data []byte) ([]byte, error) {
	tooLarge := format.CheckSize(data)
	if tooLarge != nil {
		data = data[:4096] // Save writes the version first
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if tooLarge != nil {
		return nil, cmp.Or(format.checkNotNewer(text), tooLarge)
	}
	return text, err
}

// Decode reads the text of a file into what pointer points to, of which version is a field.
func (format Format) Decode(data []byte, pointer any, version *int) error {
	if err := format.CheckSize(data); err != nil {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(pointer)
	rest := bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n")
	if err != nil || len(rest) > 0 || !format.reads(*version) || !utf8.Valid(data) {
		return cmp.Or(format.checkNotNewer(data), format.checkWholeFile(data), explain(err, data))
	}
	return nil
}

// checkNotNewer reads no further than the version, as a newer file may differ in any other way.
func (format Format) checkNotNewer(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	if first, _ := dec.Token(); first != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := dec.Token()
		if err != nil || dec.Decode(&value) != nil {
			return nil
		}
		if name, _ := key.(string); strings.EqualFold(name, "version") {
			if version, _ := strconv.ParseFloat(string(value), 64); version > float64(format.Version) {
				return fmt.Errorf("%w: format version %.20s is newer than this release, which reads up to %d", ErrNewer, value, format.Version)
			}
			return nil
		}
	}
}

// checkWholeFile returns what is wrong with a file as a whole, or nil. That is the better cause to give.
func (format Format) checkWholeFile(data []byte) error {
	var head struct {
		Version *int `json:"version"`
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if err := dec.Decode(&head); err != nil {
		return explain(err, data)
	}
	switch _, err := dec.Token(); {
	case err != io.EOF:
		return errors.New("more data follows the JSON; a save holds " + format.Holds)
	case !utf8.Valid(data):
		return errors.New("the data is not UTF-8")
	case head.Version == nil:
		return errors.New("the data has no version, so it is not from Save")
	case !format.reads(*head.Version):
		return fmt.Errorf("there is no format version %d", *head.Version)
	}
	return nil
}

// CheckSize returns an error if data is too large for the format.
func (format Format) CheckSize(data []byte) error {
	if len(data) > format.MaxMiB<<20 {
		return NotDamage(fmt.Errorf("the data is too large: %d bytes, and the limit is %d MiB", len(data), format.MaxMiB))
	}
	return nil
}
