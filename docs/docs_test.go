package docs_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/internal/check"
)

func TestCodeInThePagesIsThatOfTheExamples(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	pages, err := filepath.Glob("*.md")
	check.OK(t, err)
	for _, page := range pages {
		if !strings.Contains(check.ReadFile(t, page), "```go") {
			continue
		}
		examples := strings.TrimSuffix(page, ".md") + "_test.go"
		if page == "cocos2d-x.md" {
			examples = "../scheduler/cocos/example_test.go"
		}
		check.Is(t, "the examples in "+page, strings.Count(check.ReadFile(t, page), "// Output:"), strings.Count(check.ReadFile(t, examples), "func Example"))
		for _, block := range regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(check.ReadFile(t, page), -1) {
			if !strings.Contains(words(check.ReadFile(t, examples)), words(block[1])) {
				t.Errorf("%s has code that %s lacks:%s", page, examples, block[1])
			}
		}
	}
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	check.OK(t, err)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	anchors := func(page string) string {
		return regexp.MustCompile(`[^\w\n#-]`).ReplaceAllString(strings.NewReplacer("# ", "#", " ", "-").Replace(strings.ToLower(page)), "")
	}
	for _, page := range append(pages, "../README.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*[a-z][\w./-]*)?(#[\w-]+)?\)`).FindAllStringSubmatch(code.ReplaceAllString(check.ReadFile(t, page), ""), -1) {
			path := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !strings.Contains(anchors(check.ReadFile(t, path)), link[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, path, link[2])
			}
		}
	}
}
