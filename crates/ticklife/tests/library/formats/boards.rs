//! Matrices and pictures, as programmers and spreadsheets write them.

use ticklife::{Bounds, Topology};

use super::*;

#[test]
fn matrices() {
    let inputs = [
        "010\n001\n111",
        "010/001/111",
        "010 001 111",
        "   010\n   001\n   111\n",
        "0 1 0\n\n0 0 1\n\n1 1 1\n",
        "0 1 0\n\n0 0 1\n1 1 1\n",
        " 0  1  0\n 0  0  1\n 1  1  1\n",
        "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
        "0\t1\t0\t\n0\t0\t1\t\n1\t1\t1\t\n",
        "0\t\t1\t\t0\n0\t\t0\t\t1\n1\t\t1\t\t1\n",
        "0,1,0\n0,0,1\n1,1,1\n",
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1\n",
        "0,3,0\n0,0,-1\n12,5.0,1e40\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
        "\"0,0\",\"1,0\",\"0,0\"\n\"0,0\",\"0,0\",\"1,0\"\n\"1,0\",\"1,0\",\"1,0\"\n",
        "\"0,1,0\"\n\"0,0,1\"\n\"1,1,1\"\n",
        "sep=;\n0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n",
        "0,0\t1,0\t0,0\n0,0\t0,0\t1,0\n1,0\t1,0\t1,0\n",
        "My board,,,\n,,,\n,0,1,0\n,0,0,1\n,1,1,1\n,,,\n",
        ",1,\n,,1\n1,1,1\n",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        ",a,b,c\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "010,\n001,\n111,\n",
        "- [0, 1, 0]\n- [0, 0, 1]\n- [1, 1, 1]\n",
        "[[0,1,0],\n  #[1,1,1],\n[0,0,1],[1,1,1]]",
        "A,B,C\n0,1,0\n0,0,1\n1,1,1\n",
        "c0,c1,c2\n0,1,0\n0,0,1\n1,1,1\n",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"a\",0,1,0\n\"b\",0,0,1\n\"c\",1,1,1\n",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n",
        "Generation 0\n-----\n010\n001\n111\nPopulation: 5\n",
        "3x3 board, 1 is alive\n0 1 0\n0 0 1\n1 1 1\n",
        "3 x 3\n010\n001\n111\n",
        "3 3\n010\n001\n111\n",
        "3\n3\n010\n001\n111\n",
        "3\n0 1 0\n0 0 1\n1 1 1\n",
        "# A comment\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
        "# 3 rows\n0 1 0  # top\n0 0 1\n1 1 1 // bottom\n",
        "| A | B | C |\n|---|---|---|\n| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |\n",
        "+---+\n|010|\n|001|\n|111|\n+---+\n",
        "<table>\n<tr>\n<td>0</td>\n<td>1</td><td>0</td></tr>\n<tr><td>0<td>0<td>1</tr><tr><td>1<td>1<td>1</tr></table>",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[\n [\n  0,\n  1,\n  0\n ],\n [\n  0,\n  0,\n  1\n ],\n [\n  1,\n  1,\n  1\n ]\n]",
        "{\"size\": [3, 3], \"cells\": [[false,true,false],[false,false,true],[true,true,true]]}",
        "{\"cells\": [\"010\", \"001\", \"111\"]}",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
        "int[][] seed = new int[][] {\n  {0, 1, 0}, // top (1)\n  {0, 0, 1},\n  {1, 1, 1},\n};\n",
        "int main() {\n  int x = 3, y = 3;\n  int b[3][3] = {{0,1,0},{0,0,1},{1,1,1}};\n  run(b, 4);\n}\n",
        "int b[] = {\n  0, 1, 0,\n  0, 0, 1,\n  1, 1, 1\n};\n",
        "let seed: Vec<Vec<u8>> = vec![vec![0u8, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
        "x = np.array([[0, 1, 0],\n              [0, 0, 1],\n              [1, 1, 1]], dtype=int)\n",
        ">>> board\narray([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]])\n",
        "[[0 1\n  0]\n [0 0\n  1]\n [1 1\n  1]]\n",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]\n",
        "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
        "List.of(List.of(0, 1, 0), List.of(0, 0, 1), List.of(1, 1, 1));",
        "> m\n     [,1] [,2] [,3]\n[1,]    0    1    0\n[2,]    0    0    1\n[3,]    1    1    1\n",
        "     [,1] [,2]\n[1,]    0    1\n[2,]    0    0\n[3,]    1    1\n     [,3]\n[1,]    0\n[2,]    1\n[3,]    1\n",
        "##      a     b     c\n## [1,] FALSE  TRUE FALSE\n## [2,] FALSE FALSE  TRUE\n## [3,]  TRUE  TRUE  TRUE\n",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        "0 1 0; 0 0 1; 1 1 1",
        "0.0e+00 1.0e+00 -0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00\n",
    ];
    check_gliders(inputs);
    check_all(inputs, |input| {
        let Document { topology, format, frame, pattern, .. } = read(input);
        let is_board = topology == Topology::board(3, 3).unwrap() && format == Some(Format::Matrix);
        (!is_board || frame != Some(Bounds::new(-1, -1, 1, 1)) || pattern.bounds() != frame)
            .then(|| topology.to_string())
    });
}

#[test]
fn narrow_and_empty_matrices_keep_their_size() {
    let cases = [
        ("1", "P1,1", 1),
        ("0\n", "P1,1", 0),
        ("01110\n", "P5,1", 3),
        ("Title\n0,1,1,1,0\n", "P5,1", 3),
        ("[[0, 1, 1]]", "P3,1", 2),
        ("1\n0\n1\n", "P1,3", 2),
        ("[[1], [0], [1]]", "P1,3", 2),
        ("0 0\n0 0\n", "P2,2", 0),
        ("0 0 0\n0 0 0\n0 7 0\n0 0 0\n", "P3,4", 1),
        ("1,,1\n1,,1\n", "P3,2", 4),
        (",,\n,1,\n,,\n,,\n", "P3,4", 1),
        ("\t\t\n\t1\t\n\t\t\n\t\t\n", "P3,4", 1),
    ];
    check_all(cases, |&(input, grid, population): &(_, _, u8)| {
        let document = read(input);
        let found = (document.topology.to_string(), document.pattern.population());
        (found != (grid.into(), population.into())).then(|| format!("{found:?}"))
    });
}

#[test]
fn pictures() {
    let inputs = [
        ".O.\n..O\nOOO",
        ".*\n..*\n***\n",
        " O \n  O\nOOO\n",
        "!Name: Glider\n o\n  o\nooo\n",
        "!\n.X\n..*\nOoO\n",
        "!Name: Glider\n.O\n..O\n!Last row\n3O\n",
        "!Name: Glider\n5k10h@\n.O\n2.O\n3O\n",
        "!Name: Glider\n.O.\n..O\nOOO\nfound by bob\n",
        " #\n  #\n###\n",
        "# A glider\n.#.\n..#\n###\n",
        "Generation 1:\n3 3\n.*.\n..*\n***\n",
        "1 .O.\n2 ..O\n3 OOO\n",
        "-X-\n--X\nXXX\n",
        "-----\n--X--\n---X-\n-XXX-\n",
        "-+-\n--+\n+++\n",
        "_@_\n__@\n@@@\n",
        ",o,\n,,o\nooo\n",
        ".1.\n..1\n111\n",
        ".0.\n..0\n000\n",
        "bob\nbbo\nooo\n",
        "FTF\nFFT\nTTT\n",
        ".A.\n..A\nAAA\n",
        ". O .\n. . O\nO O O\n",
        "·█·\n··█\n███\n",
        ".O…\n..O.\nOOO.\n",
        ".O.\n      ..O\n      OOO\n",
        "Glider\n------\n.O.\n..O\nOOO\n",
        "+---+\n| O |\n|  O|\n|OOO|\n+---+\n",
        "┌───┐\n│.●.│\n│..●│\n│●●●│\n└───┘\n",
        ",x,\n,,x\nx,x,x\n",
        "\tx\t\n\t\tx\nx\tx\tx\n",
        ".;O;.\n.;.;O\nO;O;O\n",
        "seed = [\".O.\", \"..O\", \"OOO\"]",
        "String[] seed = {\n  \" O \", // top\n  \"  O\",\n  \"OOO\"\n};",
        "char seed[3][3] = {{'.', '*', '.'}, {'.', '.', '*'}, {'*', '*', '*'}};",
        "['.', 'O', '.']\n['.', '.', 'O']\n['O', 'O', 'O']\n",
    ];
    check_gliders(inputs);
    check_all(inputs, |input| {
        let Document { topology, format, .. } = read(input);
        (!topology.is_plane() || format != Some(Format::Cells)).then(|| format!("{format:?}"))
    });
}

#[test]
fn a_picture_keeps_its_margins_and_empty_rows() {
    let document = read("!Name: Two\n!Author: A reader\n!More\n\n..O\n\n.O\n");
    assert_eq!(document.pattern, drawn(". ..O . .O"));
    assert_eq!(document.frame, Some(Bounds::new(0, 0, 2, 3)));
    assert_eq!((document.name.unwrap(), document.author.unwrap()), ("Two".into(), "A reader".into()));
    assert_eq!(document.comments, ["More"]);
    assert_eq!(read("*$*\n").pattern, drawn("O..........O"));
    assert_eq!(read("!\n12.3O\n").pattern, drawn("............OOO"));
}

#[test]
fn a_doubtful_board_is_read_with_a_warning() {
    check_warnings(&[
        ("⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛\n", GLIDER, "\"⬛\" was read as alive"),
        ("□ ■ □\n□ □ ■\n■ ■ ■\n", GLIDER, "\"■\" was read as alive"),
        ("OXO\nOOX\nXXX\n", GLIDER, "\"X\" was read as alive"),
        ("  ██\n    ██\n██████\n", GLIDER, "pair of characters"),
        (".O.\n\n..O\n\nOOO\n", GLIDER, "double spacing"),
        (".O.\n\n..O\nOOO\n", ".O. . ..O OOO", "blank line"),
        ("  O\n    O\nO O O\n", "..O ....O O.O.O", "every blank"),
        ("0,1,0\n0,,1\n1,1,1\n", GLIDER, "line 2: an empty field"),
        ("5 6 7\n8 9 9\n", "OOO OOO", "every cell is alive"),
        ("!Name: Nothing\n", "", "no live cells"),
        (".O. ...\n.O. OOO\n", ".O..... .O..OOO", "each blank or tab"),
    ]);
}

#[test]
fn what_may_be_a_heading_is_read_as_cells_only_on_request() {
    for (text, picture, doubt) in [
        ("0,1,2\n0,1,0\n", ".OO .O.", "column numbers"),
        ("1,0,0\n2,0,1\n3,0,0\n", "O.. O.O O..", "row numbers"),
        ("3 3 4\n0 1 0\n0 0 1\n", "OOO .O. ..O", "heading"),
        ("100\n0 1 0\n0 0 1\n", "O.. .O. ..O", "heading"),
    ] {
        check_refusals(&[(text, Some(1), doubt)]);
        let read = try_read_with(text, |options| options.format = Some(Format::Matrix)).unwrap();
        assert_eq!(shape(&read.pattern), shape(&drawn(picture)));
    }
}
