//go:build go1.27

package savegame_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

type (
	// streamed has the methods that package json calls from Go 1.27 on.
	streamed struct {
		Shown  int
		hidden int
	}
	// overruled has methods of its own, over which JSON prefers the promoted ones.
	overruled struct {
		streamed
		Gold int
	}
	appendOnly struct{ N int }
	appended   struct{ text string }
)

func (s streamed) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(fmt.Appendf(nil, `{"pair":[%d,%d]}`, s.Shown, s.hidden))
}

func (s *streamed) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	text, err := dec.ReadValue()
	if err == nil {
		_, err = fmt.Sscanf(string(text), `{"pair":[%d,%d]}`, &s.Shown, &s.hidden)
	}
	return err
}

func (o overruled) MarshalJSON() ([]byte, error)     { return json.Marshal(o.Gold) }
func (o *overruled) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &o.Gold) }

func (a appendOnly) AppendText(text []byte) ([]byte, error) { return fmt.Append(text, a.N), nil }

func (a appended) AppendText(text []byte) ([]byte, error) { return append(text, a.text...), nil }

func (a *appended) UnmarshalText(text []byte) error {
	a.text = string(text)
	return nil
}

func TestTheMethodsAndTagsOfGo127LoadWholeOverADefault(t *testing.T) {
	type (
		Stats struct{ Luck int }
		hero  struct {
			Purse streamed
			Name  appended
			Stats Stats          `json:",embed"`
			Rest  map[string]int `json:",embed"`
			Price int            `json:"price€"`
			Slots [2]int
		}
	)
	want := hero{streamed{1, 2}, appended{"Ada"}, Stats{3}, map[string]int{"extra": 4}, 5, [2]int{6, 7}}
	byDefault := hero{streamed{9, 9}, appended{"?"}, Stats{9}, map[string]int{"default": 9}, 9, [2]int{9, 9}}
	w, c := donburi.NewWorld(), donburi.NewComponentType[hero](byDefault).SetName("Hero")
	c.SetValue(w.Entry(w.Create(c)), want)
	data := mustSave(t, w, savegame.Only(c))
	dropped, err := savegame.LoadOld(w, data, savegame.Only(c))
	check.OK(t, err)
	check.Is(t, "dropped", dropped, nil)
	check.Equal(t, c.GetValue(c.MustFirst(w)), want)
}

// Go 1.26 ignores this name, and writes the field's own.
func TestAFieldThatGo126NamedOtherwiseIsRefused(t *testing.T) {
	data := saveHero(t, func(h *struct{ Price int }, _ *donburi.Entry) { h.Price = 5 })
	_, dropped := loadOldHero(t, data, struct {
		Price int `json:"price€"`
	}{})
	check.Equal(t, dropped, []string{"field Hero.Price"})
}

func TestTheMethodsOfGo127AreRefusedWhereTheyWouldLoseAValue(t *testing.T) {
	check.Fails(t, saveOf(struct {
		streamed
		Gold int
	}{Gold: 5}), "Data.streamed is an embedded", "make it a named field")
	check.Fails(t, saveOf(overruled{Gold: 5}), "Data.streamed is an embedded")
	check.Fails(t, saveOf(struct{ Score appendOnly }{}), "Data.Score", "can write JSON but not read it")
	check.Fails(t, saveOf(struct{ Name appended }{appended{"\xff"}}), "not UTF-8")
}
