import type { Member } from "../../schemas/chaotic/teams.js"
import type { Db } from "../Tx.js"

/** In the order that they joined. */
export const membersOf = ({ sql }: Db, teamId: string) =>
  sql<Member>`
    select m.id, m.user_id, m.team_id, m.role, m.joined_at, u.name as user_name, u.email as user_email
    from members m join users u on u.id = m.user_id where m.team_id = ${teamId} order by m.joined_at, m.id`
