//! Numbers that are joined into groups: a disjoint-set forest.

pub(super) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// The numbers below `count`, each alone.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The least number in the group of `member`.
    pub fn leader(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let above = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = above;
            member = above;
        }
        member
    }

    /// Joins two groups. Returns the leader of the whole, unless they were one already.
    pub fn join(&mut self, a: u32, b: u32) -> Option<u32> {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b) as usize] = a.min(b);
        (a != b).then_some(a.min(b))
    }
}
