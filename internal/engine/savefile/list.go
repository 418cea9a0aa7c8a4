package savefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Element is an item of a list in a file.
type Element interface {
	Describe(i int) string
	Check() error
}

// Limited is an Element of which a list may hold only so many.
type Limited interface {
	// CheckCount returns an error if a list of n is too long.
	CheckCount(n int) error
}

// List is a JSON array whose elements are checked as they are read. A damaged file
// is thereby refused at its first bad element, before the rest has taken any memory.
type List[T Element] []*T

// UnmarshalJSON implements json.Unmarshaler.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	*l = nil
	return eachElement(data, func(dec *json.Decoder) error {
		item := new(T)
		if limited, ok := any(item).(Limited); ok {
			if err := limited.CheckCount(len(*l) + 1); err != nil {
				return err
			}
		}
		err := dec.Decode(item)
		if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
			first, rest, _ := strings.Cut(mismatch.Field, ".")
			if f, _ := reflect.TypeFor[T]().FieldByName(first); f.Anonymous {
				mismatch.Field = rest // package json names an embedded struct, but the file does not
			}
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
			return NotDamage(fmt.Errorf("there are too many pause reasons: the limit is %d", maxReasons))
		}
		if dec.Decode(&reason) != nil {
			return fmt.Errorf("pause reason %d is not a string", len(*l)+1)
		}
		*l = append(*l, reason)
		return nil
	})
}
