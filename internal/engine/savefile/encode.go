package savefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
)

var entityFormat = Format{Version, 16, "one entity"}

// Encode returns f as indented JSON. It refuses what Decode would, so no save is lost later.
func Encode(f File) ([]byte, error) {
	data, err := EncodeCompact(f)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, append(data, '\n'), "", "\t")
	if err := cmp.Or(err, entityFormat.CheckSize(indented.Bytes())); err != nil {
		return nil, err
	}
	return indented.Bytes(), nil
}

// EncodeCompact is Encode on one line.
func EncodeCompact(f File) ([]byte, error) {
	f.Version = Version
	if f.Timers == nil {
		f.Timers = List[Timer]{}
	}
	if err := errors.Join(f.Timers.check(), f.Actions.check(), f.check()); err != nil {
		return nil, err
	}
	data, err := json.Marshal(&f)
	return data, cmp.Or(err, entityFormat.CheckSize(data))
}

// Decode reads and checks a file.
func Decode(data []byte) (File, error) {
	text, err := entityFormat.Text(data)
	if err != nil {
		return File{}, Damaged(err)
	}
	var f File
	if err := entityFormat.Decode(text, &f, &f.Version); err != nil {
		return File{}, Damaged(err)
	}
	return f, Damaged(f.check())
}

// DecodePart is Decode for a value that has been read from another file, and so is valid JSON.
func DecodePart(text []byte) (File, error) {
	var f File
	if entityFormat.CheckSize(text) != nil || DecodeStrictly(text, &f) != nil || !entityFormat.reads(f.Version) {
		return Decode(text) // which explains the fault
	}
	return f, Damaged(f.check())
}
