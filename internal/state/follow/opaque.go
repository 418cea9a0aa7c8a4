package follow

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// This file recognises the types that are never followed, such as images and files. They need no declaration.

// systemPackages are the folders of Go's own packages that deal with the system or with the
// program itself. A checkpoint cannot take back what they do.
var systemPackages = []string{
	"archive", "bufio", "compress", "context", "crypto/tls", "database", "embed", "encoding/csv", "encoding/gob",
	"expvar", "flag", "html/template", "internal", "io/fs", "log", "net", "os", "plugin", "reflect", "regexp",
	"runtime", "syscall", "testing", "text/template", "weak",
}

// fontPackages are the folders of the packages that Ebitengine's games get their fonts from.
var fontPackages = []string{
	"github.com/go-text", "github.com/golang/freetype", "github.com/hajimehoshi/bitmapfont",
	"golang.org/x/image/font", "golang.org/x/text/language",
}

func isIn(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func isEngine(path string) bool { return typeinfo.IsEbitengine(path) || typeinfo.IsDonburi(path) }

func isAsset(path string) bool { return typeinfo.IsEbitengine(path) || isIn(fontPackages, path) }

// keepsItsOwnState reports whether the private pointers of a package are for that package alone to change.
func keepsItsOwnState(path string) bool {
	return isEngine(path) || typeinfo.IsLibrary(path) || isIn(fontPackages, path) || isIn(systemPackages, path)
}

// isOpaque reports whether t is a pointer or an interface that is put back, and not followed.
func isOpaque(t *typeinfo.Type) bool {
	switch {
	case t.Role&typeinfo.Sync != 0:
		return true
	case t.Kind == reflect.Interface: // a component type counts by its name, so a sum must see it
		return keepsItsOwnState(t.Go.PkgPath()) && !t.Go.Implements(reflect.TypeFor[donburi.IComponentType]())
	case t.Kind != reflect.Pointer:
		return false
	case t.Role&(typeinfo.Entry|typeinfo.ComponentType|typeinfo.Handle) != 0:
		return true
	}
	path := t.Elem.Go.PkgPath()
	return isIn(systemPackages, path) || isIn(fontPackages, path) || t.Elem.Go == reflect.TypeFor[time.Location]() ||
		slices.ContainsFunc(t.Elem.Fields, isEnginesPrivateReference)
}

// isEnginesPrivateReference reports whether f makes its struct an opaque type of Ebitengine's or
// Donburi's. An Image has such a field, and plain data such as a GeoM or a Path has none.
func isEnginesPrivateReference(f typeinfo.Field) bool {
	return isEngine(f.PrivateTo) && !f.IsEnginesPlainData() && f.Type.Size > 0 && f.Type.Holds&(typeinfo.Reference|typeinfo.Sync) != 0
}
