about: Catch2's BENCHMARK, from its console or XML reporter
aliases: [catch]
detect:
  - '^\s*benchmark name +samples +iterations +(estimated|est run time|mean)'
  - '<BenchmarkResults name="'
  - ' is a Catch2? v\d\S* host application\.'
  - '<Catch2TestRun |<Catch name="'

# A benchmark's name is that of its test case, its sections and itself.
read:
  result_line:
    - '\d [num]?s +[\d.e+-]+ |\d +\d+ +[\d.e+-]+ \S+ $'
    - '\S {43,}$'
    # Catch2 pads even its blank lines, so anything else above a row may have split its name.
    - '^ *[^-\s].*\n(?: *\n|.* {43,}\n)*.* \d+ +\d+ +[\d.e+-]+ \S+ $'
    - '<BenchmarkResults\b|<mean |" samples="'
  either:
    - tree: '<(?:TestCase|Section) name="(?P<name>[^"\n]*)"|(?P<close></(?:TestCase|Section)>)'
      regex: '^ *<BenchmarkResults name="(?P<name>[^"\n]*)" samples="(?P<mean_n>\d+)" [^<\n]*>\n(?: *<!--.*-->\n)? *<mean value="(?P<mean>[\d.e+-]+)" [^<\n]* ci="(?P<confidence>[\d.]+)"/>\n *<standardDeviation value="(?P<spread>[\d.e+-]+)" |^ *<Skip '
      ignore: [path]
      keys: [test]
      same_keys: numbered
      decimal: .
      fields:
        test: {text: '{path} > {name}', replace: {' > $': '', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&'}}
        mean: '{mean}'
        # Without analysis the deviation is a zero that was not measured.
        mean_stddev: {text: '{confidence} {spread}', replace: {'^0 .*|^\S* ': ''}}
      values: [mean]
      facts: []
      end: '</Catch(2TestRun)?>'
    - section:
        - '^ *-{40,}\n(?P<title>.+\n(?:.+\n)*?) *-{40,}\n *\S.*(?::\d+|\(\d+\))\n *\.{40,}$'
        - '^ *benchmark name +samples +iterations +(?P<heading>\S.*)'
      # The lines of a wrapped name are padded to the table's width, which is the build's choice.
      # Without analysis a row is one line.
      regex: '^ *(?P<name>(?:\S.* {43,}\n *)*\S.*?) +(?P<mean_n>\d+) +\d+ +(?P<estimate>[\d.e+-]+ (?:[num]?s|m)) $(?:\n {30,}(?P<analysed>[\d.e+-]+ (?:[num]?s|m))(?: +[\d.e+-]+ \w+){2} \n {30,}(?P<mean_stddev>[\d.e+-]+ (?:[num]?s|m))(?: +[\d.e+-]+ \w+){2} ?$)?|^.*\d\)?: SKIPPED:$'
      keys: [test]
      same_keys: numbered
      decimal: .
      ignore: [title, heading]
      fields:
        # Sections are indented; other lines go on from the one before.
        case: {text: '{title}', replace: {'\n {2}(\S)': ' > \1', '\n *': ' '}}
        # A line breaks at a space, after a sign, or with a hyphen inside a word that fills the column.
        name: {replace: {'^(\S+)- {44}\n *': '\1', '([\])}>.:;*+=&/\\-]) +\n *': '\1', ' +\n *': ' '}}
        test: {text: '{case} > {name}', replace: {' > $': ''}}
        mean: {text: '{heading}:{estimate}:{analysed}', replace: {'^mean:(.*):$|^.*:': '\1'}}
      values: [mean]
      facts: []
      end: '^ *(All tests passed|test cases: +\d|No tests ran)'

metrics:
  mean: {unit: ns, better: lower}

failures:
  - name: benchmark_error
    match: ' Benchmark failed \(|<failed message="|could not measure benchmark, maybe it was optimized away'
  - name: runtime_error
    match: 'due to a fatal error condition:|<FatalErrorCondition\b'
  - name: test_failed
    match: '^\s*test cases: .*\| +\d+ failed( *$| *\|)|<OverallResult success="false"'
  - name: no_benchmarks
    match: '^\s*No test cases matched |^\s*No tests ran$'
  # Other output has split a tag, or stands before the lines around a title.
  - name: incomplete
    match: '<(TestCase|Section)([^ >]| (.*[^>\n])?$)'
  - name: incomplete
    match: '[^-\n]-{79,}$|[^.\n]\.{79,}$|^\.{79,}\n.*\S|^-{79,}\n.*\n.*[^.\n]\n\.{79,}$'
