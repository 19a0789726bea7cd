//! A partition of states that can be refined in time proportional to the states named (Valmari and Lehtinen, 2008).

use std::cmp::Reverse;

#[derive(Clone, Copy, Default)]
struct Place {
    block: u32,
    position: u32,
}

/// A range of `members`. The marked ones come first.
#[derive(Clone, Copy)]
struct Block {
    start: u32,
    marked_end: u32,
    end: u32,
}

pub struct Partition {
    members: Vec<u32>,
    places: Vec<Place>,
    blocks: Vec<Block>,
    touched: Vec<u32>,
}

impl Partition {
    /// One block for each class, the largest first. Classes are numbered from 0 with no gap.
    pub fn by_class(classes: &[u32]) -> Self {
        let mut sizes = vec![0u32; classes.iter().max().map_or(0, |&last| last as usize + 1)];
        classes.iter().for_each(|&class| sizes[class as usize] += 1);
        let mut by_size: Vec<usize> = (0..sizes.len()).collect();
        by_size.sort_by_key(|&class| Reverse(sizes[class]));
        let (mut blocks, mut block_of_class, mut start) = (Vec::new(), vec![0; sizes.len()], 0);
        for class in by_size {
            block_of_class[class] = blocks.len() as u32;
            blocks.push(Block { start, marked_end: start, end: start });
            start += sizes[class];
        }
        let (mut members, mut places) = (vec![0; classes.len()], Vec::with_capacity(classes.len()));
        for (state, &class) in (0..).zip(classes) {
            let block = block_of_class[class as usize];
            let end = &mut blocks[block as usize].end;
            members[*end as usize] = state;
            places.push(Place { block, position: *end });
            *end += 1;
        }
        Self { members, places, blocks, touched: Vec::new() }
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn block_of(&self, state: usize) -> usize {
        self.places[state].block as usize
    }

    #[inline]
    pub fn members(&self, block: usize) -> &[u32] {
        &self.members[self.blocks[block].start as usize..self.blocks[block].end as usize]
    }

    /// Separates `states`, which are distinct, from the rest of their blocks. The smaller part gets a new number.
    pub fn split_off(&mut self, states: &[u32]) {
        for &state in states {
            self.mark(state);
        }
        while let Some(number) = self.touched.pop() {
            let Block { start, marked_end, end } = self.blocks[number as usize];
            let (marked, unmarked) = ((start, marked_end), (marked_end, end));
            let (new, kept) =
                if marked_end - start <= end - marked_end { (marked, unmarked) } else { (unmarked, marked) };
            let unmarked_block = |(start, end)| Block { start, marked_end: start, end };
            self.blocks[number as usize] = unmarked_block(kept);
            if new.0 < new.1 {
                for &state in &self.members[new.0 as usize..new.1 as usize] {
                    self.places[state as usize].block = self.blocks.len() as u32;
                }
                self.blocks.push(unmarked_block(new));
            }
        }
    }

    #[inline]
    fn mark(&mut self, state: u32) {
        let place = self.places[state as usize];
        let block = &mut self.blocks[place.block as usize];
        if block.end - block.start == 1 {
            return;
        }
        if block.marked_end == block.start {
            self.touched.push(place.block);
        }
        let displaced = self.members[block.marked_end as usize];
        self.members.swap(place.position as usize, block.marked_end as usize);
        self.places[displaced as usize].position = place.position;
        self.places[state as usize].position = block.marked_end;
        block.marked_end += 1;
    }
}
