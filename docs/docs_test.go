package docs_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ecstimer/ecstimer/internal/testing/check"
)

func goBlocks(t *testing.T, page string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(check.ReadFile(t, page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func isProgram(block string) bool { return strings.HasPrefix(block, "package main") }

func pages(t *testing.T) []string {
	pages, err := filepath.Glob("*.md")
	check.OK(t, err)
	return append(pages, "../README.md")
}

// testFilesOf returns the files that hold the examples of a page.
func testFilesOf(page string) []string {
	own := strings.ToLower(strings.TrimSuffix(filepath.Base(page), ".md")) + "_test.go"
	switch page {
	case "cocos2d-x.md":
		return []string{"../scheduler/cocos/example_test.go"}
	case "rollback.md":
		return []string{own, "../internal/compat/largelevel_test.go"} // which needs resolv
	}
	return []string{own}
}

func TestCodeInThePagesIsThatOfTheExamples(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, page := range pages(t) {
		blocks := slices.DeleteFunc(goBlocks(t, page), isProgram)
		if len(blocks) == 0 {
			continue
		}
		var examples string
		for _, file := range testFilesOf(page) {
			examples += check.ReadFile(t, file)
		}
		check.Is(t, "the examples in "+page, strings.Count(strings.Join(blocks, ""), "// Output:"), strings.Count(examples, "func Example"))
		for _, block := range blocks {
			if !strings.Contains(words(examples), words(block)) {
				t.Errorf("%s has code that %s lacks:\n%s", page, testFilesOf(page), block)
			}
		}
	}
}

func TestEachWholeProgramPrintsWhatItSays(t *testing.T) {
	for _, page := range pages(t) {
		for _, block := range goBlocks(t, page) {
			if !isProgram(block) {
				continue
			}
			program := filepath.Join(t.TempDir(), "main.go")
			check.OK(t, os.WriteFile(program, []byte(block), 0o600))
			output, _ := exec.Command("go", "run", program).CombinedOutput()
			_, want, _ := strings.Cut(block, "// Output:")
			check.SameLines(t, page, strings.TrimSpace(string(output)), strings.TrimSpace(strings.ReplaceAll(want, "// ", "")))
		}
	}
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	anchors := func(page string) string {
		return regexp.MustCompile(`[^\w\n#-]`).ReplaceAllString(strings.NewReplacer("# ", "#", " ", "-").Replace(strings.ToLower(page)), "")
	}
	for _, page := range pages(t) {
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
