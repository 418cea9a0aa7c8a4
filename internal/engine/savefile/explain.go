package savefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// explain rewords an error of package json for someone who has the file open.
func explain(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("the data is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the data is cut off: unexpected end of JSON after %d bytes", len(data))
	case errors.As(err, &syntax):
		return fmt.Errorf("line %d is not valid JSON: %w", line(syntax.Offset), err)
	case errors.As(err, &mismatch):
		return fmt.Errorf("line %d: %w", line(mismatch.Offset), explainMismatch(mismatch))
	}
	return err
}

func explainMismatch(mismatch *json.UnmarshalTypeError) error {
	if mismatch.Field == "" {
		return fmt.Errorf("it is a JSON %.64s, not an object", mismatch.Value)
	}
	return fmt.Errorf("%s cannot hold this JSON %.64s", mismatch.Field, mismatch.Value)
}

func describe(what string, i int, key string) string {
	if key != "" {
		return fmt.Sprintf("%s %d (key %.64q)", what, i+1, key)
	}
	return fmt.Sprintf("%s %d", what, i+1)
}
