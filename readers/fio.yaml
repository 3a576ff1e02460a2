about: fio 2 and 3, in normal, JSON or JSON+ output
detect:
  - '"fio version"\s*:'
  - '^\s*fio-\d+\.\d+\S*$'
  - ': \(g=\d+\): rw=\w+, bs='
  - ': \(groupid=\d+, jobs=\d+\): err='
  - '^fio: (pid=\d+, err=|engine \S+ not loadable|failed parsing |unrecognized option )'

# Without group_reporting each of a job's `numjobs` processes has its own entry. `part_of` adds up their rates within
# one report.
read:
  date:
    - '"timestamp" *: *(?P<date>\d+)'
    - ': pid=\d+: (?P<date>\w{3} \w{3} +\d+ [\d:]{8} \d{4})'
  either:
    - &json
      json: output
      rows: '*.{direction}'  # "jobs", or "client_stats" with --client
      keys: [job]
      only: {direction: [read, write, trim, mixed, sync], latency: '?*'}
      except: [{io_bytes: '0'}, {total_ios: '0'}, {direction: sync, max_latency: '0'}]
      rename:
        bw: bandwidth
        iops_samples: iops_n
        lat_ns.mean: latency
        lat_ns.max: max_latency
        clat_ns.mean: clat
        clat_ns.percentile.50.000000: p50_clat
        clat_ns.percentile.95.000000: p95_clat
        clat_ns.percentile.99.000000: p99_clat
        clat_ns.percentile.99.900000: p99_9_clat
        lat_ns.percentile.50.000000: p50_latency
        lat_ns.percentile.95.000000: p95_latency
        lat_ns.percentile.99.000000: p99_latency
        lat_ns.percentile.99.900000: p99_9_latency
      values: &values [iops, bandwidth, latency, max_latency, clat, p50_clat, p95_clat, p99_clat, p99_9_clat,
                       p50_latency, p95_latency, p99_latency, p99_9_latency]
      facts: &facts [part_of, group, host, rw, bs, iodepth, jobs]
      fields:
        <<: &json-fields
          job: '{jobname}'
          part_of: 'at {timestamp} {timestamp_ms}'
          group: '{groupid}'
          host: '{hostname}'
          rw: {text: '{job options.rw} {job options.readwrite} {global options.rw} {global options.readwrite}',
               replace: &first-word {'^ *(\S+).*': '\1'}}
          bs: {text: '{job options.bs} {global options.bs}', replace: *first-word}
          iodepth: {text: '{job options.iodepth} {global options.iodepth}', replace: *first-word}
          iops_unit: IOPS
          bandwidth_unit: KiB/s
        latency_unit: ns
        max_latency_unit: ns
        clat_unit: ns
        p50_clat_unit: ns
        p95_clat_unit: ns
        p99_clat_unit: ns
        p99_9_clat_unit: ns
        p50_latency_unit: ns
        p95_latency_unit: ns
        p99_latency_unit: ns
        p99_9_latency_unit: ns
    # Version 2 counts in microseconds.
    - <<: *json
      rename:
        bw: bandwidth
        lat.mean: latency
        lat.max: max_latency
        clat.mean: clat
        clat.percentile.50.000000: p50_clat
        clat.percentile.95.000000: p95_clat
        clat.percentile.99.000000: p99_clat
        clat.percentile.99.900000: p99_9_clat
      fields: *json-fields
    # Options decide which lines follow a direction's first, so each field looks for its own line in `lines`. The
    # latencies of single I/O priorities are stepped over.
    - regex: '^ *(?:(?P<direction>read|write|trim|mixed) ?: +(?P<rates>(?:IOPS|io)=.*)|fsync(?:/\w+)+:)(?P<lines>(?:\n +(?:(?:[sc]?lat|sync) (?:\(\w+\): min=|percentiles )|(?:c?lat prio [\d/]+|(?:high|low) prio_c?lat) \(\w+\): min=|\|).*)*)(?:\n +(?:(?:c?lat|high|low) prio |\|).*)*'
      result_line: ['\b(read|write|trim|mixed) ?: +(IOPS|io)=', '\(\w+\): min=', '\d\.\d+th=\[']
      section:
        - '^ *(?P<job>\S.*): \(groupid=(?P<_group>\d+), jobs=(?P<_jobs>\d+)\): err='
        # A report is known by the process and time of its first entry.
        - '(?:\A|^ *Run status group 0 )(?s:.*?)\(groupid=.*?: pid=(?P<_report>.*)'
        # The options are listed far above the results, so they are only taken where there is one job.
        - '(?:^.*: \(g=\d+\): rw=.*\n(?: *\.\.\.\n)?){2,}|^.*: \(g=\d+\): rw=(?P<_rw>\w+), bs=(?:\(R\) )?(?P<_bs>[\w.]+).*iodepth=(?P<_depth>\d+)'
      keys: [job, direction]
      ignore: ['_*']
      decimal: .
      values: *values
      facts: *facts
      fields:
        direction: {replace: {'^$': sync}}
        part_of: 'at {_report}'
        group: '{_group}'
        rw: '{_rw}'
        bs: '{_bs}'
        iodepth: '{_depth}'
        jobs: '{_jobs}'
        iops: {text: '{rates}', replace: {'(?i).*\biops= *([\d.]+[kM]?).*': '\1IOPS'}}
        # Version 2 writes "bw" and KB for 1024 bytes.
        bandwidth: {text: '{rates}', replace: {'(bw= *[\d.,]+ ?[KMGT])B/s': '\1iB/s', '(?i).*\bbw= *([\d.,]+ ?\w+/s).*': '\1'}}
        latency: {text: '{lines}', replace: {'(?s)\A(?:.*\b(?:lat|sync) \((\w+)\): [^\n]*avg= *([\d.]+))?.*': '\2 \1'}}
        max_latency:
          text: '{lines}'
          replace: {'(?s)\A(?:.*\b(?:lat|sync) \((\w+)\): [^\n]*max= *([\d.]+[kKM]?))?.*': '\2 \1', '[kK] ': 'e3 ', 'M ': 'e6 '}
        clat: {text: '{lines}', replace: {'(?s)\A(?:.*\bclat \((\w+)\): [^\n]*avg= *([\d.]+))?.*': '\2 \1'}}
        p50_clat: {text: '{lines}', replace: {'(?s)\A(?:.*\bclat percentiles \((\w+)\)[^a]* 50\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p95_clat: {text: '{lines}', replace: {'(?s)\A(?:.*\bclat percentiles \((\w+)\)[^a]* 95\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p99_clat: {text: '{lines}', replace: {'(?s)\A(?:.*\bclat percentiles \((\w+)\)[^a]* 99\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p99_9_clat: {text: '{lines}', replace: {'(?s)\A(?:.*\bclat percentiles \((\w+)\)[^a]* 99\.90+th=\[ *(\d+))?.*': '\2 \1'}}
        p50_latency: {text: '{lines}', replace: {'(?s)\A(?:.*\b(?:lat|sync) percentiles \((\w+)\)[^a]* 50\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p95_latency: {text: '{lines}', replace: {'(?s)\A(?:.*\b(?:lat|sync) percentiles \((\w+)\)[^a]* 95\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p99_latency: {text: '{lines}', replace: {'(?s)\A(?:.*\b(?:lat|sync) percentiles \((\w+)\)[^a]* 99\.00+th=\[ *(\d+))?.*': '\2 \1'}}
        p99_9_latency: {text: '{lines}', replace: {'(?s)\A(?:.*\b(?:lat|sync) percentiles \((\w+)\)[^a]* 99\.90+th=\[ *(\d+))?.*': '\2 \1'}}
      end: '^ *Run status group \d+'

# `latency` is fio's "lat", from submission to completion; `clat` leaves the submission out.
metrics:
  iops: {unit: IOPS, better: higher}
  bandwidth: {unit: KiB/s, better: higher}
  latency: &judged {unit: us, better: lower}
  p99_latency: *judged
  p99_clat: *judged
  clat: &shown {unit: us, better: lower, judge: false}
  p50_clat: *shown
  p95_clat: *shown
  p99_9_clat: *shown
  p50_latency: *shown
  p95_latency: *shown
  p99_9_latency: *shown
  max_latency: {unit: us, better: lower, take: max, judge: false}

failures:
  - name: verify_error
    match: '^(verify: bad (header|magic)|\w+: verify failed at file)'
  - name: no_space
    match: '^fio: .*(error=|: )No space left on device'
    unless: 'fill_(device|fs)|\): err= 0:'
  - name: io_error
    match: '^fio: pid=\d+, err=|\(groupid=\d+, jobs=\d+\): err= ?[1-9]|"groupid" : \d+,\s+(?:"job_start" : \d+,\s+)?"error" : [1-9]'
  - name: runtime_error
    match: '^fio: (failed to load engine|failed parsing |unrecognized option |job \S+ dropped|pid=\d+, got signal=)|^Bad option <|: you need to specify size='
  # fio then reports on what it had done so far.
  - name: terminated
    match: '^fio: terminating on signal \d+'
