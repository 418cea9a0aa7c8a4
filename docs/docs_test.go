package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/internal/check"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return string(data)
}

func TestCodeInThePagesIsThatOfTheExamples(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for page, examples := range map[string]string{
		"recipes.md":   "recipes_test.go",
		"cocos2d-x.md": "../scheduler/cocos/example_test.go",
	} {
		check.Is(t, "the examples in "+page, strings.Count(read(t, page), "// Output:"), strings.Count(read(t, examples), "func Example"))
		for _, block := range regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(words(read(t, examples)), words(block[1])) {
				t.Errorf("%s has code that %s lacks:%s", page, examples, block[1])
			}
		}
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	check.OK(t, err)
	for _, page := range append(pages, "../README.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*[a-z][\w./-]*)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
