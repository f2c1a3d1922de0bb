# doorward policy apply examples/support/policy.yaml
rules:
  # A tool that pays is held unless a rule allows it. The rules below still stop what this one allows.
  - id: small-refunds
    tool: refund
    when: amount <= 200
    decision: allow
  - id: large-refunds
    tool: refund
    when: amount > 200
    decision: ask a person
    sentence: Refunds {amount} to {customer}
  - id: very-large-refunds
    tool: refund
    when: amount > 2000
    decision: ask a person
    sentence: Refunds {amount} to {customer}, which is for finance to decide
  - id: three-a-week
    tool: refund
    total: { per: customer, within: 7d, over: 3 }
    decision: ask a person
    sentence: This would be refund {total} for {customer} within a week
  - id: office-hours
    tool: refund
    if: >-
      now.getHours("Europe/Berlin") < 9 || now.getHours("Europe/Berlin") >= 18
      || now.getDayOfWeek("Europe/Berlin") in [0, 6]
    decision: ask a person
    sentence: Refunds {amount} to {customer} outside office hours
    examples:
      match: [{ now: "2026-01-14T17:00:00Z" }, { now: "2026-01-17T12:00:00Z" }]
      no_match: [{ now: "2026-01-14T08:00:00Z" }]

  - id: mail
    tool: send_email
    decision: allow
  - id: own-domain
    tool: send_email
    # One address only: a list that ends in the right domain could begin anywhere.
    if: '!input.to.endsWith("@" + input.customer_domain) || input.to.split("@").size() != 2'
    decision: block
    sentence: Writes to {to}, outside the customer's domain
    advice: Write to one address at {customer_domain}.

routing:
  routes:
    - { id: finance, rule: very-large-refunds, deciders: ["group:finance"] }
