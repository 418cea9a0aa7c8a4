package savefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// Element is an item of a list in a file.
type Element interface {
	Describe(i int) string
	Check() error
}

// List is a JSON array whose elements are checked as they are read. A damaged file
// is thereby refused at its first bad element, before the rest has taken any memory.
type List[T Element] []*T

// UnmarshalJSON implements json.Unmarshaler.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	*l = nil
	return eachElement(data, func(dec *json.Decoder) error {
		item := new(T)
		err := dec.Decode(item)
		if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
			err = explainMismatch(mismatch)
		} else if err == nil {
			err = (*item).Check()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", (*item).Describe(len(*l)), err)
		}
		*l = append(*l, item)
		return nil
	})
}

func (l List[T]) check() error {
	for i, item := range l {
		if err := (*item).Check(); err != nil {
			return fmt.Errorf("%s: %w", (*item).Describe(i), err)
		}
	}
	return nil
}

// reasonList is a JSON array of pause reasons, which is refused as soon as it is too long.
type reasonList []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *reasonList) UnmarshalJSON(data []byte) error {
	*l = nil
	return eachElement(data, func(dec *json.Decoder) error {
		var reason string
		if len(*l) == maxReasons {
			return fmt.Errorf("there are too many pause reasons: the limit is %d", maxReasons)
		}
		if dec.Decode(&reason) != nil {
			return fmt.Errorf("pause reason %d is not a string", len(*l)+1)
		}
		*l = append(*l, reason)
		return nil
	})
}

// listDecoder is kept for the next list, as a decoder's buffer is larger than most lists.
type listDecoder struct {
	*json.Decoder
	text bytes.Reader
}

var listDecoders = sync.Pool{New: func() any {
	dec := new(listDecoder)
	dec.Decoder = json.NewDecoder(&dec.text)
	dec.DisallowUnknownFields()
	return dec
}}

// eachElement has read take each element of data, which is valid JSON.
func eachElement(data []byte, read func(*json.Decoder) error) error {
	dec := listDecoders.Get().(*listDecoder)
	dec.text.Reset(data)
	if first, _ := dec.Token(); first != nil && first != json.Delim('[') {
		return fmt.Errorf("paused, timers, actions, steps and the like must be lists, but one is %.64s", data)
	}
	for dec.More() {
		if err := read(dec.Decoder); err != nil {
			return err
		}
	}
	if last, _ := dec.Token(); last == json.Delim(']') {
		listDecoders.Put(dec)
	}
	return nil
}
