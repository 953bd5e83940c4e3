// The original server's tables, as rows of ours. `t` is the original's row; a column is `name` or `name = expression`.

/** Stands in for the accounts that the original deleted and still refers to. */
export const deletedUserId = "00000000-0000-4000-8000-000000000000"

const someone = (column: string) => `coalesce((select id from users where id = t.${column}), '${deletedUserId}')`

/** Emptying these would give an agent or its key a person's rights. */
const someoneIfSet = (column: string) => `iif(t.${column} is null, null, ${someone(column)})`

/** Repeats are renamed as the original's own migration renames them. */
const uniqueInTeam = (table: string, column: string) =>
  `iif(t.rowid = (select min(rowid) from ${table} where team_id = t.team_id and ${column} = t.${column}),
    t.${column}, t.${column} || '-dup-' || substr(t.id, 1, 8))`

export interface OriginalTable {
  /** Our table. */
  readonly table: string
  /** Theirs, if it has another name. */
  readonly from?: string
  /** Copied under the same name, where this version of the database has them. */
  readonly copied: string
  readonly computed?: Readonly<Record<string, string>>
  /** Gives the reason for leaving a row out, or null. */
  readonly leftOutBecause?: string
  readonly order?: string
}

const stamps = "created_at updated_at"

const comments = (table: string, from: string, owner: string): OriginalTable => ({
  table,
  from,
  copied: `id ${owner} content ${stamps}`,
  computed: { author_id: someone("author_id") }
})

const link = (table: string, from: string, to: string): OriginalTable => ({
  table,
  copied: "",
  computed: { [from]: `coalesce(t.${from}, '')`, [to]: `coalesce(t.${to}, '')` },
  order: "t.rowid"
})

const roleRank = (row: string) => `instr('owner admin member', lower(${row}.role))`

export const originalTables: ReadonlyArray<OriginalTable> = [
  {
    table: "users",
    copied: `id email name avatar_url is_active is_agent agent_team_id agent_project_id ${stamps}`,
    computed: { password_hash: "nullif(t.hashed_password, '')", parent_user_id: someoneIfSet("parent_user_id") }
  },
  {
    table: "api_keys",
    copied: "id user_id name key_prefix key_hash is_active created_at last_used_at expires_at",
    computed: { agent_user_id: someoneIfSet("agent_user_id") }
  },
  { table: "teams", copied: `id name key description logo_url ${stamps}` },
  {
    table: "members",
    from: "team_members",
    copied: "id team_id role joined_at",
    computed: { user_id: "coalesce(t.user_id, '')" },
    leftOutBecause: `iif(t.id <> (select id from team_members m where m.team_id = t.team_id and m.user_id = t.user_id
      order by ${roleRank("m")}, m.rowid limit 1), 'It repeats a membership.', null)`,
    order: "t.joined_at"
  },
  {
    table: "invitations",
    from: "team_invitations",
    copied: "id team_id email role status invited_by_id created_at expires_at",
    computed: { token_hash: "sha256(t.token)" }
  },
  { table: "templates", copied: `id team_id name description body ${stamps}` },
  {
    table: "projects",
    copied: `id team_id name description color icon lead_id estimate_scale unestimated_handling default_sprint_budget
      human_rituals_required require_estimate_on_claim ${stamps}`,
    computed: { key: uniqueInTeam("projects", "key") }
  },
  {
    table: "labels",
    copied: "id team_id color description created_at",
    computed: { name: uniqueInTeam("labels", "name") }
  },
  {
    table: "sprints",
    copied: `id project_id name description status start_date end_date budget points_spent token_budget tokens_spent
      limbo ${stamps}`
  },
  { table: "ritual_groups", copied: "id project_id name selection_mode last_selected_ritual_id created_at" },
  {
    table: "rituals",
    copied: `id project_id name prompt trigger approval_mode note_required conditions group_id weight percentage
      is_active ${stamps}`
  },
  {
    table: "issues",
    copied: `id project_id identifier number title description status priority issue_type estimate assignee_id sprint_id
      parent_id due_date completed_at lease_expires_at ${stamps}`,
    computed: {
      team_id: "coalesce((select team_id from projects where id = t.project_id), '')",
      creator_id: someone("creator_id"),
      sprint_id: "(select id from sprints where id = t.sprint_id)"
    }
  },
  link("issue_labels", "issue_id", "label_id"),
  {
    table: "issue_revisions",
    from: "issue_description_revisions",
    copied: "id issue_id version description author_id created_at"
  },
  comments("comments", "issue_comments", "issue_id"),
  { table: "relations", from: "issue_relations", copied: "id issue_id related_issue_id relation_type created_at" },
  {
    table: "budget_transactions",
    copied: "id sprint_id issue_id user_id points tokens issue_identifier issue_title sprint_name created_at"
  },
  {
    table: "attestations",
    from: "ritual_attestations",
    copied: "id sprint_id issue_id attested_at note approved_by approved_at",
    computed: { ritual_id: "coalesce(t.ritual_id, '')", attested_by: someone("attested_by") },
    order: "t.attested_at"
  },
  {
    table: "intents",
    from: "ticket_limbo",
    copied: "id issue_id",
    computed: {
      intent_type: "t.limbo_type",
      user_id: someone("requested_by_id"),
      assignee_id: `iif(upper(t.limbo_type) = 'CLAIM', ${someone("requested_by_id")}, null)`,
      created_at: "t.requested_at",
      touched_at: "t.requested_at"
    },
    leftOutBecause: `case when t.cleared_at is not null then 'The intent has ended. The history still has its events.'
      when (select lower(status) from issues where id = t.issue_id) in ('done', 'canceled') then 'Its issue is closed.' end`,
    order: "t.requested_at"
  },
  {
    table: "intent_blockers",
    from: "ticket_limbo_blockers",
    copied: "ritual_id",
    computed: { intent_id: "t.limbo_id" },
    leftOutBecause: "iif(t.resolved_at is null, null, 'It no longer blocks. Its attestation is kept.')",
    order: "t.rowid"
  },
  {
    table: "documents",
    copied: `id team_id sprint_id title content icon ${stamps}`,
    computed: {
      number: "row_number() over (partition by t.team_id order by t.created_at, t.rowid)",
      project_id: "(select id from projects where id = t.project_id)",
      author_id: someone("author_id")
    }
  },
  { table: "document_revisions", copied: "id document_id version title content author_id created_at" },
  comments("document_comments", "document_comments", "document_id"),
  link("document_issues", "document_id", "issue_id"),
  link("document_labels", "document_id", "label_id"),
  {
    table: "inbox_entries",
    copied: `id recipient_user_id kind team_id project_id issue_id document_id ritual_id source_user_id title body
      created_at read_at archived_at`
  }
]

export const enumColumns = new Set(
  `role status priority issue_type estimate_scale unestimated_handling selection_mode trigger approval_mode
  relation_type intent_type kind activity_type`.split(/\s+/)
)

/** Queries for what the original keeps in another shape, or not at all. */
export const derivedRows = {
  settings: `select 'owner_id' as name, u.id as value from users u left join team_members m on m.user_id = u.id
    where not u.is_agent order by u.is_active desc, lower(m.role) = 'owner' desc, u.created_at limit 1`,
  counters: `
    select p.team_id, 'issue:' || p.key as name, max(max(p.issue_count, coalesce(i.last, 0))) as value
    from projects p left join (select project_id, max(number) as last from issues group by 1) i on i.project_id = p.id
    group by 1, 2
    union all select team_id, 'document', count(*) from documents group by 1`,
  /** For a database from before revisions were kept. */
  issue_revisions: "select id, id as issue_id, 1 as version, description, created_at from issues",
  document_revisions: "select id, id as document_id, 1 as version, title, content, created_at from documents",
  /** Before blockers had a table, an intent had a row for each. */
  intent_blockers: `
    select (select id from ticket_limbo where issue_id = t.issue_id and limbo_type = t.limbo_type and cleared_at is null
      order by requested_at, rowid limit 1) as intent_id, ritual_id from ticket_limbo t where cleared_at is null`,
  events: `
    select * from (
      select a.id, a.activity_type, a.created_at, p.team_id, i.project_id, a.user_id, a.issue_id,
        i.identifier as issue_identifier, i.title as issue_title, a.field_name, a.old_value, a.new_value,
        s.id as sprint_id, s.name as sprint_name, null as document_id, null as document_title, null as document_icon,
        iif(p.id is null, 'Its issue is gone.', null) as left_out_because
      from issue_activities a left join issues i on i.id = a.issue_id left join projects p on p.id = i.project_id
      left join sprints s on a.field_name = 'sprint_id' and s.id = coalesce(a.new_value, a.old_value)
      union all
      select a.id, 'doc_' || replace(lower(a.activity_type), 'doc_', ''), a.created_at, a.team_id, d.project_id, a.user_id,
        null, null, null, null, null, null, null, null, a.document_id, a.document_title, a.document_icon, null
      from document_activities a left join documents d on d.id = a.document_id)
    order by replace(created_at, 'T', ' ')`
}

/** Whether anything refers to an account that is gone. */
export const needsDeletedUser = (table: OriginalTable) => {
  const standIns = Object.values(table.computed ?? {}).filter((expression) => expression.includes(deletedUserId))
  return `select 1 from ${table.from ?? table.table} t where '${deletedUserId}' in (${standIns}) limit 1`
}
