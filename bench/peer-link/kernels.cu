/* With direct access, a kernel uses another GPU's memory as if it were its own. Each access then
 * crosses the link between the two. */
#include "kernel/link_copy.cuh"

KERNEL(peer_link_from_peer, struct link_copy_args)
{
    copy_over_link(memory, args, true, false);
}

KERNEL(peer_link_to_peer, struct link_copy_args)
{
    copy_over_link(memory, args, false, true);
}

KERNEL(peer_link_both, struct link_copy_args)
{
    copy_over_link(memory, args, true, true);
}
