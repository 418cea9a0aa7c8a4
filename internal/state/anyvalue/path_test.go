package anyvalue

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

func TestGoPath(t *testing.T) {
	type (
		base struct{ Health, secret int }
		gun  struct {
			Reload int `json:"wait"`
			Wait   int `json:"other"`
			Dotted int `json:"a.b"`
		}
		endless *endless
		hero    struct {
			base
			Guns   []*gun
			ByName map[string]gun `json:"named"`
			Loop   endless
		}
	)
	for _, test := range []struct {
		path    string
		goFirst bool
		want    string // the Go path and the names, or "" for no such part
	}{
		{".Guns[2].wait", false, ".Guns[2].Reload .Guns.wait"},
		{".guns[2].Wait", false, ".Guns[2].Reload .guns.Wait"},
		{".Guns[2].Wait", true, ".Guns[2].Wait .Guns.Wait"},
		{".ByName[\"x].[y\"].Reload", false, ".ByName[\"x].[y\"].Reload .ByName.Reload"},
		{`.named["k"]."a.b"`, false, `.ByName["k"].Dotted .named.a.b`},
		{".Health", false, ".base.Health .Health"},
		{".secret", false, ".base.secret .secret"},
		{".Mana", false, ""},
		{".Guns[2].Ammo", false, ""},
		{".Health[0]", false, ""},
		{".Loop.Next", false, ""},
		{".", false, ""},
		{strings.Repeat("[0]", 2*MaxDepth), false, ""},
	} {
		got := ""
		if goPath, names, part := GoPath(typeinfo.Of(reflect.TypeOf(hero{base: base{secret: 1}})), test.path, test.goFirst); part != nil {
			got = fmt.Sprint(goPath, " ", names)
		}
		if got != test.want {
			t.Errorf("GoPath(%.40q, %v) gives %q, want %q", test.path, test.goFirst, got, test.want)
		}
	}
}
