package savefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
)

// strictDecoder refuses an unknown field. It is kept for the next value, as its buffer is larger than most values.
type strictDecoder struct {
	*json.Decoder
	text bytes.Reader
}

var strictDecoders = sync.Pool{New: func() any {
	dec := new(strictDecoder)
	dec.Decoder = json.NewDecoder(&dec.text)
	dec.DisallowUnknownFields()
	return dec
}}

// DecodeStrictly is json.Unmarshal for text that is one valid JSON value, but refuses an unknown field.
func DecodeStrictly(text []byte, pointer any) error {
	dec := strictDecoders.Get().(*strictDecoder)
	dec.text.Reset(text)
	err := dec.Decode(pointer)
	if err == nil {
		strictDecoders.Put(dec)
	}
	return err
}

// eachElement calls read for each element of the list in data, which is valid JSON.
func eachElement(data []byte, read func(*json.Decoder) error) error {
	dec := strictDecoders.Get().(*strictDecoder)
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
		strictDecoders.Put(dec)
	}
	return nil
}
